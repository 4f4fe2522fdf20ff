#pragma once

#include "ui/widgets/canvas.h"

#include <QTimer>

class QLabel;

namespace auglens::ui {

/// Two canvases that zoom and pan together. Left and Right move the wipe.
class CanvasPair : public QWidget {
public:
    enum class Mode : std::uint8_t { Wipe, SideBySide, Flicker, SecondAlone };

    CanvasPair();

    Canvas& first() { return *m_canvases[0]; }
    Canvas& second() { return *m_canvases[1]; }
    void setMode(Mode mode);
    void setTitles(const QString& first, const QString& second);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void arrange();

    std::array<Canvas*, 2> m_canvases;
    std::array<QLabel*, 2> m_titles;
    QWidget* m_handle;
    Mode m_mode = Mode::Wipe;
    /// The share of the width that the first one has.
    double m_wipe = 0.5;
    bool m_showsFirst = false;
    QTimer m_flicker;
};

} // namespace auglens::ui
