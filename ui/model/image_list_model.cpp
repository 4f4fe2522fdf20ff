#include "ui/model/image_list_model.h"

#include "core/render/display.h"
#include "core/support/text.h"
#include "ui/theme.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/tile_delegate.h"

#include <QGuiApplication>

#include <algorithm>

namespace auglens::ui {
namespace {

constexpr qsizetype cacheBytes = qsizetype{64} << 20;
/// More than a screen holds: past this, those that wait have been scrolled out of sight.
constexpr qsizetype longestQueue = 200;

} // namespace

ImageListModel::ImageListModel(Session& session, Checker& checker)
    : m_session(session), m_checker(checker), m_thumbnails(cacheBytes) {
    connect(&session, &Session::datasetChanged, this, [this] {
        m_loaders.clear();
        m_requested.clear();
        m_thumbnails.clear();
        setClassFilter(std::nullopt);
    });
    connect(&checker, &Checker::scanChanged, this, [this] {
        if (m_class)
            rebuild();
    });
    connect(&checker, &Checker::unreadableChanged, this, [this] {
        if (!m_rows.empty())
            Q_EMIT dataChanged(index(0), index(rowCount() - 1), {TileDelegate::BadgeRole});
    });
}

ImageListModel::~ImageListModel() {
    m_loaders.clear();
    m_loaders.waitForDone();
}

void ImageListModel::setFilter(const QString& text) {
    m_filter = text.trimmed();
    rebuild();
}

void ImageListModel::setClassFilter(std::optional<ClassFilter> filter) {
    m_class = filter;
    rebuild();
}

bool ImageListModel::passes(std::size_t entry) const {
    const Entry& each = m_dataset->entries[entry];
    const std::span<const Scanned> scanned = m_checker.scanned();
    return (m_filter.isEmpty() || qt(each.name).contains(m_filter, Qt::CaseInsensitive)) &&
           (!m_class || std::ranges::contains(each.classes, m_class->index) ||
            (entry < scanned.size() &&
             std::ranges::contains(scanned[entry].maskIds, m_class->maskId)));
}

void ImageListModel::rebuild() {
    beginResetModel();
    m_dataset = m_session.dataset();
    m_rows.clear();
    for (std::size_t entry = 0; m_dataset && entry < m_dataset->entries.size(); ++entry)
        if (passes(entry))
            m_rows.push_back(entry);
    endResetModel();
}

int ImageListModel::rowAtOrAfter(std::size_t entry) const {
    return static_cast<int>(std::ranges::lower_bound(m_rows, entry) - m_rows.begin());
}

QModelIndex ImageListModel::indexOfEntry(std::size_t entry) const {
    return std::ranges::binary_search(m_rows, entry) ? index(rowAtOrAfter(entry)) : QModelIndex();
}

int ImageListModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

QVariant ImageListModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const std::size_t entry = m_rows[index.row()];
    QString name = qt(m_dataset->entries[entry].name);
    const auto bad = m_checker.unreadable().find(entry);
    const QString cause = bad == m_checker.unreadable().end() ? QString() : bad->second;
    if (role == Qt::DisplayRole)
        return name;
    if (role == Qt::ToolTipRole)
        return tip(cause.isEmpty() ? name : name + ": " + cause);
    if (role == TileDelegate::BadgeRole)
        return cause.isEmpty() ? QVariant() : iconOf(Severity::Error);
    if (role != Qt::DecorationRole || !cause.isEmpty())
        return {};
    if (const QImage* picture = m_thumbnails.object(entry))
        return *picture;
    const_cast<ImageListModel*>(this)->requestThumbnail(entry);
    return {};
}

void ImageListModel::requestThumbnail(std::size_t entry) {
    if (m_requested.contains(entry))
        return;
    if (m_requested.size() >= longestQueue) {
        m_loaders.clear();
        m_requested.clear();
    }
    m_requested.insert(entry);
    const auto load = [this, entry, dataset = m_dataset,
                       box = thumbnailSize * qApp->devicePixelRatio()] {
        QImage picture;
        QString cause;
        try {
            const Image image = loadImageQuickly(dataset->sourceOf(entry), box.width());
            picture = toQImage(thumbnail(displayPixels(image), box.width(), box.height())).copy();
        } catch (const std::exception& error) {
            cause = qt(error.what());
        }
        QMetaObject::invokeMethod(
            this,
            [=, this] {
                if (dataset == m_dataset)
                    takeThumbnail(entry, picture, cause);
            },
            Qt::QueuedConnection);
    };
    m_loaders.start(load, ++m_requests); // the newest request is the one on screen
}

void ImageListModel::takeThumbnail(std::size_t entry, const QImage& picture, const QString& cause) {
    m_requested.remove(entry);
    if (picture.isNull()) {
        m_checker.noteUnreadable(entry, cause);
        return;
    }
    m_thumbnails.insert(entry, new QImage(picture), picture.sizeInBytes());
    if (const QModelIndex changed = indexOfEntry(entry); changed.isValid())
        Q_EMIT dataChanged(changed, changed, {Qt::DecorationRole});
}

} // namespace auglens::ui
