#pragma once

#include "ui/model/tile_renderer.h"
#include "ui/widgets/tile_delegate.h"

#include <QListWidget>

namespace auglens::ui {

/// Shows the tiles of its shots, as large as they fit with no scrolling.
class TileGrid : public QListWidget {
    Q_OBJECT

public:
    /// `lines` of text stand under each picture.
    TileGrid(Session& session, const QString& name, int lines = 1);

    /// Fixes the columns, and makes the height follow from the width.
    void setColumns(int columns) { m_columns = columns; }
    /// The pictures on screen stay until theirs have come.
    void setShots(std::vector<Shot> shots, LatestJob::Earlier earlier);
    const std::vector<Shot>& shots() const { return m_shots; }
    const std::vector<Tile>& tiles() const { return m_tiles; }
    const TileRenderer& renderer() const { return m_renderer; }
    QImage picture() { return viewport()->grab().toImage(); }

Q_SIGNALS:
    /// By a click, or with Enter.
    void chosen(int index);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Returns whether the pictures' size has changed.
    bool fit();
    void showTile(int index, const Tile& tile);

    TileDelegate* m_delegate;
    int m_columns = 0;
    QSize m_box;
    std::vector<Shot> m_shots;
    std::vector<Tile> m_tiles;
    TileRenderer m_renderer;
};

} // namespace auglens::ui
