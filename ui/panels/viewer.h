#pragma once

#include "ui/model/previewer.h"
#include "ui/widgets/canvas.h"
#include "ui/widgets/parts.h"

#include <QTimer>

class QLineEdit;

namespace auglens::ui {

/// The canvas, under a bar that says what it shows and in what way that is not what trains.
class Viewer : public QWidget {
    Q_OBJECT

public:
    Viewer(Session& session, Previewer& previewer);

    Canvas& canvas() { return *m_canvas; }
    QList<QAction*> labelActions() const { return m_labels->actions(); }

Q_SIGNALS:
    /// The values under the pointer; empty if it is not over the picture.
    void readoutChanged(const QString& text);

private:
    void showFrame();
    void showZoom();
    void showReadout();

    Session& m_session;
    Previewer& m_previewer;
    Canvas* m_canvas = new Canvas;
    QLabel* m_title = new ElidedLabel("heading");
    QLabel* m_caption = new ElidedLabel("muted");
    QLabel* m_badge = new ElidedLabel("badge");
    QLabel* m_busy = makeLabel("Working…", "muted");
    QWidget* m_labels;
    QToolButton* m_fit;
    QLineEdit* m_zoom;
    QTimer m_patience;
};

} // namespace auglens::ui
