#include "ui/widgets/tile_delegate.h"

#include "ui/theme.h"

#include <QPainter>

namespace auglens::ui {

TileDelegate::TileDelegate(QWidget* view, QSize picture, int lines)
    : QStyledItemDelegate(view), m_view(view), m_picture(picture), m_lines(lines) {}

QFont TileDelegate::fontOf(int line) const {
    QFont font = m_view->font();
    if (line > 0 || m_lines == 1)
        font.setPointSizeF(0.9 * font.pointSizeF());
    return font;
}

QSize TileDelegate::tileSize() const {
    QSize size = m_picture + QSize(2 * padding, 2 * padding + 2);
    for (int line = 0; line < m_lines; ++line)
        size.rheight() += QFontMetrics(fontOf(line)).height();
    return size;
}

void TileDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    const QRect box(option.rect.topLeft() + QPoint(padding, padding), m_picture);
    const bool isSelected = option.state.testFlag(QStyle::State_Selected);
    painter->save();
    painter->setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    painter->setPen(Qt::NoPen);
    painter->setBrush(theme().canvas);
    painter->drawRoundedRect(box, 4, 4);

    if (const auto picture = index.data(Qt::DecorationRole).value<QImage>(); !picture.isNull()) {
        QRect target({}, picture.size().scaled(m_picture, Qt::KeepAspectRatio));
        target.moveCenter(box.center());
        painter->setOpacity(index.data(DimmedRole).toBool() ? 0.3 : 1);
        painter->drawImage(target, picture);
        painter->setOpacity(1);
    }
    index.data(BadgeRole).value<QIcon>().paint(painter,
                                               QRect(box.center() - QPoint(11, 11), QSize(24, 24)));
    if (isSelected) {
        painter->setPen(QPen(theme().accent, 2));
        painter->setBrush(Qt::NoBrush);
        painter->drawRoundedRect(box.adjusted(-1, -1, 1, 1), 4, 4);
    }

    const QStringList lines =
        QStringList{index.data().toString()} + index.data(LinesRole).toStringList();
    int y = box.bottom() + 4;
    for (int line = 0; line < lines.size(); ++line) {
        painter->setFont(fontOf(line));
        painter->setPen(line == 0 && (m_lines > 1 || isSelected) ? theme().text : theme().muted);
        const QFontMetrics metrics = painter->fontMetrics();
        // The end of a file's name is what tells it from its neighbours.
        painter->drawText(box.left(), y + metrics.ascent(),
                          metrics.elidedText(lines[line],
                                             m_lines == 1 ? Qt::ElideLeft : Qt::ElideRight,
                                             box.width() + padding / 2));
        y += metrics.height();
    }
    painter->restore();
}

} // namespace auglens::ui
