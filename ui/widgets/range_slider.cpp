#include "ui/widgets/range_slider.h"

#include "ui/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace auglens::ui {
namespace {

constexpr double radius = 6;
constexpr double margin = radius + 3;

} // namespace

RangeSlider::RangeSlider(Mode mode, Range span, double step)
    : m_mode(mode), m_usualSpan(span), m_span(span), m_step(step) {
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setCursor(Qt::PointingHandCursor);
}

void RangeSlider::setRange(Range range) {
    if (m_isHeld)
        return;
    m_range = range;
    m_span = {std::min({m_usualSpan.low, range.low, range.high}),
              std::max({m_usualSpan.high, range.low, range.high})};
    if (m_mode == Mode::Mirrored)
        m_span.low = -m_span.high;
    update();
}

void RangeSlider::setTicks(std::vector<double> ticks) {
    if (std::exchange(m_ticks, std::move(ticks)) != m_ticks)
        update();
}

double RangeSlider::xOf(double value) const {
    const double share = std::clamp((value - m_span.low) / (m_span.high - m_span.low), 0.0, 1.0);
    return margin + share * (width() - 2 * margin);
}

double RangeSlider::valueAt(double x) const {
    return std::lerp(m_span.low, m_span.high, (x - margin) / (width() - 2 * margin));
}

QPoint RangeSlider::pointOf(double value) const {
    return QPointF(xOf(value), height() / 2.0).toPoint();
}

double RangeSlider::step() const {
    return m_step > 0 ? m_step
                      : std::pow(10, std::floor(std::log10((m_span.high - m_span.low) / 90)));
}

void RangeSlider::takeHold() {
    if (std::exchange(m_isHeld, true))
        return;
    m_grabbedValue = activeValue();
    Q_EMIT held(m_active);
    update();
}

void RangeSlider::moveTo(double value) {
    // Dividing by the reciprocal gives 0.3 where multiplying by the step gives 0.30000000000000004.
    const double origin = m_step > 0 ? m_usualSpan.low : 0;
    if (value != m_grabbedValue)
        value =
            origin + (step() < 1 ? std::round((value - origin) / step()) / std::round(1 / step())
                                 : std::round((value - origin) / step()) * step());
    value = std::clamp(value, m_span.low, m_span.high);

    double other = m_active == End::Low ? m_range.high : m_range.low;
    if (m_mode == Mode::Mirrored) {
        value = std::copysign(std::max(std::abs(value), m_usualSpan.low), value);
        other = -value;
    } else if (m_mode == Mode::Single) {
        other = value;
    }
    const Range range{std::min(value, other), std::max(value, other)};
    const End end = value == other ? m_active : value < other ? End::Low : End::High;
    if (std::exchange(m_active, end) != end)
        Q_EMIT held(end);
    if (std::exchange(m_range, range) != range)
        Q_EMIT moved(range);
    update();
}

void RangeSlider::letGo() {
    if (std::exchange(m_isHeld, false))
        Q_EMIT released();
    update();
}

void RangeSlider::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton)
        return;
    const double x = event->position().x();
    m_active =
        std::abs(x - xOf(m_range.low)) < std::abs(x - xOf(m_range.high)) ? End::Low : End::High;
    takeHold();
    m_grabOffset = x - xOf(activeValue());
    if (std::abs(m_grabOffset) > margin) {
        m_grabOffset = 0;
        moveTo(valueAt(x));
    }
}

void RangeSlider::mouseMoveEvent(QMouseEvent* event) {
    if (!m_isHeld)
        return;
    const double x = event->position().x() - m_grabOffset;
    moveTo(std::abs(x - xOf(m_grabbedValue)) < 0.5 ? m_grabbedValue : valueAt(x));
}

void RangeSlider::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton)
        letGo();
}

void RangeSlider::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
        const int steps = event->modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1;
        takeHold();
        moveTo(activeValue() + (event->key() == Qt::Key_Left ? -steps : steps) * step());
    } else if (event->key() == Qt::Key_Space && !m_isHeld) {
        m_active = m_active == End::Low ? End::High : End::Low;
        update();
    } else {
        event->ignore();
    }
}

void RangeSlider::keyReleaseEvent(QKeyEvent* event) {
    if ((event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) && !event->isAutoRepeat())
        letGo();
}

void RangeSlider::focusOutEvent(QFocusEvent*) {
    letGo();
}

void RangeSlider::hideEvent(QHideEvent*) {
    letGo();
}

void RangeSlider::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const double y = height() / 2.0;
    const auto line = [&](double from, double to, const QColor& color) {
        painter.setPen(QPen(color, 4, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(QPointF(xOf(from), y), QPointF(xOf(to), y));
    };
    line(m_span.low, m_span.high, theme().hover);
    line(m_mode == Mode::Single ? m_span.low : m_range.low, m_range.high, theme().accent);

    for (const End end : {End::Low, End::High}) {
        const bool isActive = hasFocus() && (end == m_active || m_range.low == m_range.high);
        painter.setPen(isActive ? QPen(theme().accent, 2) : QPen(theme().muted, 1));
        painter.setBrush(QColor(0xF0F1F3));
        painter.drawEllipse({xOf(end == End::Low ? m_range.low : m_range.high), y}, radius, radius);
    }
    painter.setPen(QPen(theme().warning, 2));
    for (const double tick : m_ticks)
        painter.drawLine(QPointF(xOf(tick), y - 7), QPointF(xOf(tick), y + 7));
}

} // namespace auglens::ui
