#include "ui/panels/label_controls.h"

#include "ui/theme.h"
#include "ui/widgets/parts.h"

#include <QBoxLayout>
#include <QToolButton>

namespace auglens::ui {
namespace {

History dropsIn(const Plan& plan) {
    History drops = plan.history;
    std::erase_if(drops, [](const ObjectEvent& event) { return !event.isDrop(); });
    return drops;
}

} // namespace

LabelControls::LabelControls(Session& session, Previewer& previewer, Canvas& canvas)
    : m_session(session), m_previewer(previewer), m_card(makeLabel()),
      m_lost(makeButton(
          {}, "Show the next object that this run loses, at the stage that drops it (L)", "link")) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(3);
    row->addWidget(m_lost);
    m_lost->setObjectName("lost");
    m_lost->setIcon(iconOf(Severity::Warning));
    m_lost->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_boxes = addSwitch("Boxes", Qt::Key_B, &OverlayOptions::boxes);
    m_masks = addSwitch("Masks", Qt::Key_M, &OverlayOptions::masks);
    m_keypoints = addSwitch("Keypoints", Qt::Key_K, &OverlayOptions::keypoints);
    m_keypoints->setToolTip(tip("Show or hide keypoints (K). Left is green and right orange; a "
                                "ring is hidden, and a cross lost."));
    addAction("Next Lost Object", Qt::Key_L, this, &LabelControls::selectNextLost);
    hide();

    m_card->setParent(&canvas);
    m_card->setObjectName("card");
    m_card->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_card->move(10, 10);
    m_card->hide();

    connect(m_lost, &QToolButton::clicked, this, &LabelControls::selectNextLost);
    connect(&previewer, &Previewer::frameChanged, this, &LabelControls::showFrame);
    connect(&canvas, &Canvas::clicked, this, [this](QPointF at) {
        if (const FramePtr& frame = m_previewer.frame(); frame && frame->trace)
            select(objectAt(*frame->trace, frame->viewedPoint(), {at.x(), at.y()}));
    });
}

QToolButton* LabelControls::addSwitch(const QString& text, Qt::Key key,
                                      bool OverlayOptions::* option) {
    QAction* action = addAction("Show " + text, key);
    action->setCheckable(true);
    action->setChecked(true);
    action->setIconText(text);
    action->setToolTip(
        QString("Show or hide %1 (%2)").arg(text.toLower(), QKeySequence(key).toString()));
    connect(action, &QAction::toggled, this, [this, option](bool isOn) {
        OverlayOptions options = m_session.overlay();
        options.*option = isOn;
        m_session.setOverlay(options);
    });
    QToolButton* button = makeButton(text, text, "link");
    button->setDefaultAction(action);
    layout()->addWidget(button);
    return button;
}

void LabelControls::showFrame() {
    const Plan* plan = m_previewer.frame()->plan();
    const Objects* objects = plan ? plan->start->objects.get() : nullptr;
    setVisible(objects != nullptr);
    if (!objects) {
        m_card->hide();
        return;
    }
    m_boxes->setVisible(!objects->list.empty());
    m_masks->setVisible(plan->maskLane || plan->instanceLane);
    m_keypoints->setVisible(objects->hasKeypoints());
    const std::size_t lost = dropsIn(*plan).size();
    m_lost->setText(QString("%1 lost").arg(lost));
    m_lost->setVisible(lost > 0);
    showCard(*plan);
}

void LabelControls::showCard(const Plan& plan) {
    const Objects& objects = *plan.end->objects;
    const auto object = std::ranges::find_if(objects.list, [&](const Object& each) {
        return m_session.overlay().selected == each.key();
    });
    m_card->setVisible(object != objects.list.end());
    if (object == objects.list.end())
        return;
    QStringList lines{qt(objects.classOf(*object).name + ' ' + object->id) +
                      (object->piece > 0 ? QString(", copy %1").arg(object->piece) : "") +
                      (object->isCrowd ? ", a crowd" : "")};
    auto histories = plan.histories();
    for (const std::string& line : histories[object->key()])
        lines.append("• " + qt(line));
    if (!object->isBoxLost)
        lines.append(QString("• ends as a box of %1×%2 px")
                         .arg(qRound(object->box.width()))
                         .arg(qRound(object->box.height())));
    m_card->setText(lines.join('\n'));
    m_card->adjustSize();
}

void LabelControls::select(std::optional<ObjectKey> key) {
    OverlayOptions options = m_session.overlay();
    options.selected = key;
    m_session.setOverlay(options);
}

void LabelControls::selectNextLost() {
    const FramePtr frame = m_previewer.frame();
    const History drops = frame && frame->plan() ? dropsIn(*frame->plan()) : History();
    if (drops.empty())
        return;
    const auto keyOf = [](const ObjectEvent& event) {
        return std::optional(ObjectKey(event.source, event.piece));
    };
    auto next = std::ranges::find(drops, m_session.overlay().selected, keyOf);
    next = drops.end() - next > 1 ? next + 1 : drops.begin();
    select(keyOf(*next));
    if (const std::string& stage = frame->plan()->steps[next->step].id;
        findStage(m_session.pipeline(), stage))
        m_session.select(stage);
}

} // namespace auglens::ui
