#include "ui/widgets/tile_grid.h"

#include "ui/theme.h"
#include "ui/widgets/parts.h"

#include <QKeyEvent>

namespace auglens::ui {

TileGrid::TileGrid(Session& session, const QString& name, int lines)
    : m_delegate(new TileDelegate(this, {}, lines)), m_renderer(session) {
    setAccessibleName(name);
    setFlow(LeftToRight);
    setWrapping(true);
    setResizeMode(Adjust);
    setUniformItemSizes(true);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    setItemDelegate(m_delegate);
    connect(&m_renderer, &TileRenderer::tileReady, this, &TileGrid::showTile);
    connect(this, &QListWidget::itemClicked, this,
            [this](const QListWidgetItem* item) { Q_EMIT chosen(row(item)); });
}

void TileGrid::setShots(std::vector<Shot> shots, LatestJob::Earlier earlier) {
    if (shots.size() != m_shots.size()) {
        earlier = LatestJob::Earlier::Discard;
        clear();
        m_tiles.assign(shots.size(), {});
        for (const Shot& shot : shots)
            addItem(shot.title);
    }
    m_shots = std::move(shots);
    fit();
    m_renderer.render(m_shots, m_box * devicePixelRatio(), earlier);
}

bool TileGrid::fit() {
    m_delegate->setPictureSize({0, 0});
    const QSize frame = m_delegate->tileSize();
    const int tiles = std::max(1, count());
    const auto boxWith = [&](int columns) {
        const int width = (viewport()->width() - 1) / columns - frame.width();
        const int height =
            m_columns > 0
                ? width * 3 / 4
                : viewport()->height() / ((tiles + columns - 1) / columns) - frame.height();
        return QSize(width, std::min(height, width)).expandedTo({8, 8});
    };
    // Most pictures are between square and 4:3.
    const auto usefulSide = [](QSize box) { return std::min(box.width(), box.height() * 7 / 6); };
    QSize box = boxWith(std::max(1, m_columns));
    for (int columns = 2; m_columns == 0 && columns <= tiles; ++columns)
        if (tiles % columns == 0 && usefulSide(boxWith(columns)) > usefulSide(box))
            box = boxWith(columns);
    m_delegate->setPictureSize(box);
    if (gridSize() != m_delegate->tileSize())
        setGridSize(m_delegate->tileSize());
    if (m_columns > 0)
        setFixedHeight((tiles + m_columns - 1) / m_columns * gridSize().height());
    return std::exchange(m_box, box) != box;
}

void TileGrid::showTile(int index, const Tile& tile) {
    m_tiles.at(index) = tile;
    QListWidgetItem& own = *item(index);
    own.setText(tile.title);
    own.setData(Qt::DecorationRole, tile.picture);
    own.setData(TileDelegate::LinesRole,
                tile.detail.isEmpty() ? QStringList() : QStringList{tile.detail});
    own.setData(TileDelegate::DimmedRole, !tile.fault.isEmpty());
    own.setData(TileDelegate::BadgeRole,
                tile.fault.isEmpty() ? QVariant() : iconOf(Severity::Error));
    own.setToolTip(tip(QStringList{tile.title, tile.detail, tile.fault, accessibleDescription()}
                           .join('\n')
                           .split('\n', Qt::SkipEmptyParts)
                           .join('\n')));
}

void TileGrid::resizeEvent(QResizeEvent* event) {
    if (fit() && isVisible() && !m_shots.empty())
        m_renderer.render(m_shots, m_box * devicePixelRatio(), LatestJob::Earlier::Deliver);
    QListWidget::resizeEvent(event);
}

void TileGrid::hideEvent(QHideEvent*) {
    m_renderer.cancel();
}

void TileGrid::keyPressEvent(QKeyEvent* event) {
    if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && currentRow() >= 0)
        Q_EMIT chosen(currentRow());
    else
        QListWidget::keyPressEvent(event);
}

} // namespace auglens::ui
