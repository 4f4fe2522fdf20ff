#pragma once

#include "ui/model/checker.h"

#include <QAbstractListModel>
#include <QCache>
#include <QSet>

namespace auglens::ui {

/// The data set's entries that pass the filter. A thumbnail is loaded when a view first asks for
/// it.
class ImageListModel : public QAbstractListModel {
public:
    ImageListModel(Session& session, Checker& checker);
    ~ImageListModel() override;

    /// A class as an index for objects and as a value for masks; -1 where it has none.
    struct ClassFilter {
        int index = -1;
        int maskId = -1;
    };

    void setFilter(const QString& text);
    void setClassFilter(std::optional<ClassFilter> filter);
    std::size_t entryAt(int row) const { return m_rows[row]; }
    /// The first row whose entry is not before this one.
    int rowAtOrAfter(std::size_t entry) const;
    /// Invalid if the entry is filtered out.
    QModelIndex indexOfEntry(std::size_t entry) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    bool passes(std::size_t entry) const;
    void rebuild();
    void requestThumbnail(std::size_t entry);
    void takeThumbnail(std::size_t entry, const QImage& picture, const QString& cause);

    Session& m_session;
    Checker& m_checker;
    std::shared_ptr<const Dataset> m_dataset;
    QString m_filter;
    std::optional<ClassFilter> m_class;
    std::vector<std::size_t> m_rows;
    /// Its cost is in bytes.
    QCache<std::size_t, QImage> m_thumbnails;
    QSet<std::size_t> m_requested;
    int m_requests = 0;
    QThreadPool m_loaders;
};

} // namespace auglens::ui
