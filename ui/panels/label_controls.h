#pragma once

#include "ui/model/previewer.h"
#include "ui/widgets/canvas.h"

class QLabel;
class QToolButton;

namespace auglens::ui {

/// The switches for the overlays, the count of lost objects, and the card on the canvas with the
/// history of the selected one. Its actions() are those of the switches and the count.
class LabelControls : public QWidget {
public:
    LabelControls(Session& session, Previewer& previewer, Canvas& canvas);

private:
    QToolButton* addSwitch(const QString& text, Qt::Key key, bool OverlayOptions::* option);
    void showFrame();
    void showCard(const Plan& plan);
    void select(std::optional<ObjectKey> key);
    void selectNextLost();

    Session& m_session;
    Previewer& m_previewer;
    QLabel* m_card;
    QToolButton* m_lost;
    QToolButton* m_boxes;
    QToolButton* m_masks;
    QToolButton* m_keypoints;
};

} // namespace auglens::ui
