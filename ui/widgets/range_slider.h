#pragma once

#include "core/pipeline/draws.h"

#include <QWidget>

namespace auglens::ui {

/// A slider with one handle or two, and ticks at the values that were drawn. Left and Right move
/// the active handle, and Space changes which one that is.
class RangeSlider : public QWidget {
    Q_OBJECT

public:
    enum class Mode : std::uint8_t {
        Single,   ///< both ends of the range are the one value
        Pair,     ///< the handles may pass each other
        Mirrored, ///< from -d to d
    };

    /// `span` is that of d if mirrored. A `step` of 0 picks a round one.
    RangeSlider(Mode mode, Range span, double step);

    /// Emits nothing. Ignored while a handle is held.
    void setRange(Range range);
    void setTicks(std::vector<double> ticks);

    /// Where a value lies in the widget.
    QPoint pointOf(double value) const;
    QSize sizeHint() const override { return {90, 22}; }

Q_SIGNALS:
    /// Comes before the first moved(), and again when the handle passes the other one.
    void held(End end);
    void moved(Range range);
    void released();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    double activeValue() const { return m_active == End::Low ? m_range.low : m_range.high; }
    double xOf(double value) const;
    double valueAt(double x) const;
    double step() const;
    void takeHold();
    void moveTo(double value);
    void letGo();

    Mode m_mode;
    Range m_usualSpan;
    Range m_span;
    double m_step;
    Range m_range;
    std::vector<double> m_ticks;
    End m_active = End::High;
    bool m_isHeld = false;
    /// Where the handle was grabbed, and how far the pointer was from its centre.
    double m_grabbedValue = 0;
    double m_grabOffset = 0;
};

} // namespace auglens::ui
