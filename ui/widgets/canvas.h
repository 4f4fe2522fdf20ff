#pragma once

#include "core/render/overlay.h"

#include <QWidget>

#include <optional>

namespace auglens::ui {

/// Shows one picture with zoom and pan. The view is kept when the picture changes.
class Canvas : public QWidget {
    Q_OBJECT

public:
    Canvas();

    /// `values` is the image itself, and `display` the same as a picture. With `whole`, there are
    /// no values, and `display` has evenly spaced pixels of a picture of that size.
    void setPicture(const Image& values, const Image& display,
                    std::shared_ptr<const Overlay> overlay, QSize whole = {});
    /// Takes the picture's place.
    void setMessage(const QString& message);
    const Image& display() const { return m_display; }

    /// Screen pixels for each pixel of the image, so that 1 is sharp on any display.
    double zoom() const;
    /// The screen pixels that a fitted picture has.
    QSize room() const;
    bool isFitted() const { return !m_zoom; }
    void fit();
    void setZoom(double zoom);
    /// To the next preset size in that direction.
    void zoomBy(int steps);

    /// Shows the same part of its own picture as `other` does. Emits no moved().
    void follow(const Canvas& other);

    /// From image coordinates, in which a pixel is a unit square, to the widget's.
    QTransform imageToWidget() const;
    /// Unset if the pointer is not over the picture.
    std::optional<QPoint> hoveredPixel() const;

Q_SIGNALS:
    void viewChanged();
    /// It was zoomed or panned.
    void moved();
    void hoverChanged();
    void painted();
    /// In the image's coordinates, which it may lie outside of.
    void clicked(QPointF position);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    QSizeF imageSize() const;
    void zoomAt(QPointF anchor, double zoom);
    void panBy(QPointF distance);
    void paintPixels(QPainter& painter, const QRect& visible, const QRectF& target);
    void paintValues(QPainter& painter, const QRect& visible) const;

    Image m_values;
    Image m_display;
    /// Valid if m_display is thinned.
    QSize m_wholeSize;
    std::shared_ptr<const Overlay> m_overlay;
    QString m_message;
    /// Unset while the picture is fitted.
    std::optional<double> m_zoom;
    /// The point of the image in the widget's middle, as shares of its sides.
    QPointF m_centre{0.5, 0.5};
    std::optional<QPointF> m_pointer;
    bool m_isPanning = false;
    /// The part last shown reduced; null after the picture has changed.
    QImage m_reduced;
    QRect m_reducedFrom;
};

} // namespace auglens::ui
