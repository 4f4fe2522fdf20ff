#include "ui/widgets/bar_chart.h"

#include "ui/theme.h"
#include "ui/widgets/parts.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

namespace auglens::ui {
namespace {

constexpr int margin = 10;

} // namespace

BarChart::BarChart() {
    setFocusPolicy(Qt::TabFocus);
    setMouseTracking(true);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

void BarChart::setChart(Chart chart) {
    m_chart = std::move(chart);
    const int rows = static_cast<int>(m_chart.bars.size());
    m_current = std::min(m_current, rows - 1);
    setAccessibleName(qt(m_chart.title));
    setMinimumHeight(rowRect(rows).top() + margin);
    update();
}

QRect BarChart::rowRect(int row) const {
    const int height = fontMetrics().height() + 4;
    return {margin, margin + (row + 1) * height, width() - 2 * margin, height};
}

int BarChart::rowAt(QPoint point) const {
    for (int row = 0; row < std::ssize(m_chart.bars); ++row)
        if (rowRect(row).contains(point))
            return row;
    return -1;
}

void BarChart::choose(int row) {
    if (row >= 0 && m_chart.bars[row].example)
        Q_EMIT chosen(Bar(m_chart.bars[row]));
}

void BarChart::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const auto fill = [&](const QRectF& area, const QColor& colour, double radius) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        painter.drawRoundedRect(area, radius, radius);
    };
    const auto write = [&](const QRect& area, const std::string& text, const QColor& colour,
                           Qt::Alignment side = Qt::AlignLeft) {
        painter.setPen(colour);
        painter.drawText(area, static_cast<int>(side | Qt::AlignVCenter),
                         painter.fontMetrics().elidedText(qt(text), Qt::ElideRight, area.width()));
    };
    fill(rect(), theme().field, 6);
    QFont bold = font();
    bold.setWeight(QFont::DemiBold);
    painter.setFont(bold);
    write(rowRect(-1).translated(0, -2), m_chart.title, theme().text);
    painter.setFont(font());

    int labelWidth = 0;
    int textWidth = 0;
    for (const Bar& bar : m_chart.bars) {
        labelWidth = std::max(labelWidth, fontMetrics().horizontalAdvance(qt(bar.label)) + 10);
        textWidth = std::max(textWidth, fontMetrics().horizontalAdvance(qt(bar.text)) + 10);
    }
    const int room = rowRect(0).width();
    labelWidth = std::min(labelWidth, m_chart.isList ? room / 3 : room - textWidth - 40);
    for (int row = 0; row < std::ssize(m_chart.bars); ++row) {
        const Bar& bar = m_chart.bars[row];
        const QRect line = rowRect(row);
        if (const bool isCurrent = hasFocus() && row == m_current;
            isCurrent || (row == m_hovered && bar.example))
            fill(line.adjusted(-4, 0, 4, 0), isCurrent ? theme().selection : theme().panel, 3);
        write(QRect(line.topLeft(), QSize(labelWidth - 6, line.height())), bar.label, theme().text);
        write(line.adjusted(labelWidth, 0, 0, 0), bar.text,
              m_chart.isList && bar.isAlarming ? theme().error : theme().muted,
              m_chart.isList ? Qt::AlignLeft : Qt::AlignRight);
        if (m_chart.isList)
            continue;
        const QRectF track(line.left() + labelWidth, line.center().y() - 3,
                           room - labelWidth - textWidth, 8);
        fill(track, theme().control, 3);
        if (bar.length > 0)
            fill(QRectF(track.topLeft(),
                        QSizeF(std::max(3.0, std::min(bar.length, 1.0) * track.width()),
                               track.height())),
                 bar.isAlarming ? theme().warning : theme().accent, 3);
    }
}

bool BarChart::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const int row = rowAt(help->pos());
    QToolTip::showText(
        help->globalPos(),
        tip(row < 0 ? qt(m_chart.title)
                    : qt(m_chart.bars[row].label + ": " + m_chart.bars[row].text) +
                          (m_chart.bars[row].example ? "\nClick to open such a sample." : "")),
        this);
    return true;
}

void BarChart::mouseMoveEvent(QMouseEvent* event) {
    m_hovered = rowAt(event->pos());
    setCursor(m_hovered >= 0 && m_chart.bars[m_hovered].example ? Qt::PointingHandCursor
                                                                : Qt::ArrowCursor);
    update();
}

void BarChart::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton)
        choose(rowAt(event->pos()));
}

void BarChart::leaveEvent(QEvent*) {
    m_hovered = -1;
    update();
}

void BarChart::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
        m_current = std::clamp(m_current + (event->key() == Qt::Key_Up ? -1 : 1), 0,
                               static_cast<int>(m_chart.bars.size()) - 1);
    else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        choose(m_current);
    else
        event->ignore();
    update();
}

} // namespace auglens::ui
