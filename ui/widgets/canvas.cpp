#include "ui/widgets/canvas.h"

#include "core/render/display.h"
#include "ui/theme.h"
#include "ui/widgets/overlay_painter.h"
#include "ui/widgets/parts.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace auglens::ui {
namespace {

constexpr double leastZoom = 1.0 / 128;
constexpr double mostZoom = 256;
constexpr int fitMargin = 14;
/// A pixel at least this wide has its values written in it.
constexpr double roomForValues = 56;

QBrush checkerboard() {
    QImage squares(16, 16, QImage::Format_RGB32);
    squares.fill(0x999999);
    QPainter painter(&squares);
    painter.fillRect(0, 0, 8, 8, QColor(0x666666));
    painter.fillRect(8, 8, 8, 8, QColor(0x666666));
    return squares;
}

} // namespace

Canvas::Canvas() {
    setAccessibleName("Picture");
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(200, 120);
}

void Canvas::setPicture(const Image& values, const Image& display,
                        std::shared_ptr<const Overlay> overlay, QSize whole) {
    if (std::exchange(m_overlay, std::move(overlay)) != m_overlay)
        update();
    if (display.data() == m_display.data() && display.info() == m_display.info() &&
        values.data() == m_values.data())
        return;
    m_values = values;
    m_display = display;
    m_wholeSize = whole;
    m_reduced = {};
    update();
    Q_EMIT viewChanged();
}

void Canvas::setMessage(const QString& message) {
    m_values = m_display = {};
    m_message = message;
    update();
    Q_EMIT viewChanged();
}

QSizeF Canvas::imageSize() const {
    return QSize(m_display.info().width, m_display.info().height)
        .expandedTo(m_wholeSize)
        .expandedTo({1, 1});
}

QSize Canvas::room() const {
    return (size() - QSize(2 * fitMargin, 2 * fitMargin)) * devicePixelRatio();
}

double Canvas::zoom() const {
    return m_zoom.value_or(std::min(
        {room().width() / imageSize().width(), room().height() / imageSize().height(), mostZoom}));
}

QTransform Canvas::imageToWidget() const {
    const double ratio = devicePixelRatio();
    const double scale = zoom() / ratio;
    const auto corner = [&](double room, double length, double centre) {
        return std::round((room / 2 - centre * length * scale) * ratio) / ratio;
    };
    return {scale,
            0,
            0,
            scale,
            corner(width(), imageSize().width(), m_centre.x()),
            corner(height(), imageSize().height(), m_centre.y())};
}

std::optional<QPoint> Canvas::hoveredPixel() const {
    if (!m_pointer || m_values.isNull())
        return std::nullopt;
    const QPointF point = imageToWidget().inverted().map(*m_pointer);
    const QPoint pixel(qFloor(point.x()), qFloor(point.y()));
    return QRect({}, imageSize().toSize()).contains(pixel) ? std::optional(pixel) : std::nullopt;
}

void Canvas::fit() {
    m_zoom.reset();
    m_centre = {0.5, 0.5};
    update();
    Q_EMIT viewChanged();
    Q_EMIT moved();
}

void Canvas::follow(const Canvas& other) {
    m_zoom = other.m_zoom.transform(
        [&](double zoom) { return zoom * other.imageSize().width() / imageSize().width(); });
    m_centre = other.m_centre;
    update();
}

void Canvas::setZoom(double zoom) {
    zoomAt(QRectF(rect()).center(), zoom);
}

void Canvas::zoomBy(int steps) {
    // The presets are the powers of two, and one size between each pair.
    const double position = 2 * std::log2(zoom());
    const int next = steps + static_cast<int>(steps > 0 ? std::floor(position + 0.2)
                                                        : std::ceil(position - 0.2));
    setZoom(std::ldexp(next % 2 == 0 ? 1 : 1.5, static_cast<int>(std::floor(next / 2.0))));
}

void Canvas::zoomAt(QPointF anchor, double zoom) {
    const QPointF inImage = imageToWidget().inverted().map(anchor);
    m_zoom = std::clamp(zoom, leastZoom, mostZoom);
    panBy(anchor - imageToWidget().map(inImage));
}

void Canvas::panBy(QPointF distance) {
    m_zoom = zoom();
    const QSizeF shown = imageSize() * zoom() / devicePixelRatio();
    m_centre = {std::clamp(m_centre.x() - distance.x() / shown.width(), 0.0, 1.0),
                std::clamp(m_centre.y() - distance.y() / shown.height(), 0.0, 1.0)};
    update();
    Q_EMIT viewChanged();
    Q_EMIT moved();
}

void Canvas::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().canvas);
    if (m_display.isNull()) {
        painter.setPen(theme().muted);
        painter.drawText(rect().adjusted(40, 0, -40, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         m_message);
        return;
    }
    const QRect visible = imageToWidget().inverted().mapRect(QRectF(rect())).toAlignedRect() &
                          QRect({}, imageSize().toSize());
    if (m_wholeSize.isValid()) {
        paintPixels(painter, {0, 0, m_display.info().width, m_display.info().height},
                    imageToWidget().mapRect(QRectF({}, imageSize())));
    } else if (!visible.isEmpty()) {
        paintPixels(painter, visible, imageToWidget().mapRect(QRectF(visible)));
        if (imageToWidget().m11() >= roomForValues)
            paintValues(painter, visible);
    }
    paintOverlay(painter, *m_overlay, imageToWidget(), imageSize(), Detail::Full);
    Q_EMIT painted();
}

void Canvas::paintPixels(QPainter& painter, const QRect& visible, const QRectF& target) {
    if (m_display.info().channels == 4)
        painter.fillRect(target, checkerboard());
    const Image part =
        m_display.region(visible.x(), visible.y(), visible.width(), visible.height());
    if (zoom() * imageSize().width() >= m_display.info().width) {
        // Qt scales its own format several times faster than it scales RGB888.
        painter.drawImage(target, QPixmap::fromImage(toQImage(part)).toImage());
        return;
    }
    const QSize size = (target.size() * devicePixelRatio()).toSize().expandedTo({1, 1});
    if (m_reduced.size() != size || m_reducedFrom != visible) {
        m_reduced = toQImage(reduced(part, size.width(), size.height()));
        m_reducedFrom = visible;
    }
    painter.drawImage(QRectF(target.topLeft(), QSizeF(size) / devicePixelRatio()), m_reduced);
}

void Canvas::paintValues(QPainter& painter, const QRect& visible) const {
    QFont font = painter.font();
    font.setPixelSize(11);
    painter.setFont(font);
    const QImage picture = toQImage(m_display);
    for (int y = visible.top(); y <= visible.bottom(); ++y) {
        for (int x = visible.left(); x <= visible.right(); ++x) {
            QStringList lines;
            for (int channel = 0; channel < m_values.info().channels; ++channel)
                lines.append(valueText(m_values, {x, y}, channel));
            painter.setPen(qGray(picture.pixel(x, y)) > 128 ? Qt::black : Qt::white);
            painter.drawText(imageToWidget().mapRect(QRectF(x, y, 1, 1)), Qt::AlignCenter,
                             lines.join('\n'));
        }
    }
}

bool Canvas::event(QEvent* event) {
    if (event->type() == QEvent::NativeGesture) {
        const auto* pinch = static_cast<QNativeGestureEvent*>(event);
        if (pinch->gestureType() == Qt::ZoomNativeGesture)
            zoomAt(pinch->position(), zoom() * (1 + pinch->value()));
    }
    return QWidget::event(event);
}

void Canvas::resizeEvent(QResizeEvent*) {
    Q_EMIT viewChanged();
}

void Canvas::wheelEvent(QWheelEvent* event) {
    zoomAt(event->position(), zoom() * std::pow(2, event->angleDelta().y() / 360.0));
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    m_pointer = event->position();
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    if (m_pointer && event->buttons().testAnyFlags(Qt::LeftButton | Qt::MiddleButton)) {
        m_isPanning |= (event->position() - *m_pointer).manhattanLength() > 3;
        if (!m_isPanning) // a hand shakes a little in a click
            return;
        setCursor(Qt::ClosedHandCursor);
        panBy(event->position() - *m_pointer);
    }
    m_pointer = event->position();
    Q_EMIT hoverChanged();
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
    unsetCursor();
    if (!std::exchange(m_isPanning, false) && event->button() == Qt::LeftButton)
        Q_EMIT clicked(imageToWidget().inverted().map(event->position()));
}

void Canvas::mouseDoubleClickEvent(QMouseEvent*) {
    fit();
}

void Canvas::leaveEvent(QEvent*) {
    m_pointer.reset();
    Q_EMIT hoverChanged();
}

} // namespace auglens::ui
