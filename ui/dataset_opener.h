#pragma once

#include "ui/model/latest_job.h"
#include "ui/model/session.h"

class QWidget;

namespace auglens::ui {

/// Opens data sets in the background. The one on screen stays until the new one is ready.
class DatasetOpener : public QObject {
    Q_OBJECT

public:
    DatasetOpener(QWidget* window, Session& session) : m_window(window), m_session(session) {}

    /// `item` is the picture to show; by default the first.
    void open(const Path& location, const DatasetOptions& options, const std::string& item = {});
    /// Opens the present one again, with its options changed, staying on the same picture.
    void reopen(const std::function<void(DatasetOptions&)>& change = {});
    void chooseFolder();
    void chooseFile();
    void chooseParts();
    void cancel();

    bool isIdle() const { return m_job.isIdle(); }

Q_SIGNALS:
    /// How far the opening is; empty once that has ended.
    void busyChanged(const QString& what);

private:
    enum class Missing : std::uint8_t { Refuse, ShowFirst };
    void start(const Path& location, const DatasetOptions& options, const std::string& item,
               Missing missing);

    QWidget* m_window;
    Session& m_session;
    LatestJob m_job;
};

} // namespace auglens::ui
