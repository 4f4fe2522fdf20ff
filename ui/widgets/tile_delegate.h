#pragma once

#include <QStyledItemDelegate>

namespace auglens::ui {

/// Paints an item as a small picture (a QImage) above its name and further lines.
class TileDelegate : public QStyledItemDelegate {
public:
    static constexpr int LinesRole = Qt::UserRole + 10;
    static constexpr int DimmedRole = LinesRole + 1;
    /// An icon to show over the picture.
    static constexpr int BadgeRole = LinesRole + 2;
    static constexpr int padding = 4;

    /// `lines` includes the name.
    TileDelegate(QWidget* view, QSize picture, int lines);

    void setPictureSize(QSize picture) { m_picture = picture; }
    QSize tileSize() const;

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const override {
        return tileSize();
    }
    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

private:
    /// The name is as large as other text only if there are lines to set it apart from.
    QFont fontOf(int line) const;

    QWidget* m_view;
    QSize m_picture;
    int m_lines;
};

} // namespace auglens::ui
