#include "ui/views/extremes_view.h"

#include "core/transforms/catalogue.h"
#include "ui/model/sweep.h"

#include <QBoxLayout>

namespace auglens::ui {
namespace {

constexpr int tileCount = 9;

std::vector<Shot> corners(Session& session) {
    std::vector<Shot> shots;
    for (int index = 0; index < tileCount; ++index) {
        const bool isFirst = index == 0;
        const bool isLast = index == tileCount - 1;
        const Sweep sweep{true,
                          isFirst  ? std::optional(End::Low)
                          : isLast ? std::optional(End::High)
                                   : std::nullopt,
                          true};
        shots.push_back({session.document().planner(),
                         session.imageIndex(),
                         {.epoch = session.epoch() + index, .sweep = sweep},
                         {},
                         isFirst  ? "all low"
                         : isLast ? "all high"
                                  : "mixed ends"});
    }
    return shots;
}

} // namespace

ExtremesView::ExtremesView(Session& session)
    : View(session), m_grid(new TileGrid(session, "Extremes")) {
    describe(m_subject, "What is swept",
             "An argument of the selected stage, or every range together");
    m_grid->setAccessibleDescription(
        "Click to keep these values and open it stage by stage; Undo lets them go.");
    auto* body = new QWidget;
    auto* column = new QVBoxLayout(body);
    column->setContentsMargins(8, 6, 8, 0);
    column->addWidget(m_grid);
    QHBoxLayout* bar = layOut(body);
    bar->addWidget(m_subject);
    bar->addWidget(m_caption, 1);
    setFocusProxy(m_grid);

    connect(m_subject, &QComboBox::activated, this, &ExtremesView::restart);
    connect(&session.document(), &Document::changed, this, &ExtremesView::follow);
    for (const auto signal : {&Session::imageChanged, &Session::selectionChanged,
                              &Session::overlayChanged, &Session::deviceChanged})
        connect(&session, signal, this, &ExtremesView::restart);
    connect(&session, &Session::argumentChanged, this, [this] {
        listArguments();
        if (const int index = m_subject->findData(qt(m_session.argument())); index > 0)
            m_subject->setCurrentIndex(index);
        restart();
    });
    connect(m_grid, &TileGrid::chosen, this, &ExtremesView::keep);
}

void ExtremesView::listArguments() {
    QStringList names{""};
    for (const Param* param : sweepable(m_session))
        names.append(qt(param->name));
    if (m_subject->property("names") == names)
        return;
    const bool wasSweeping = m_subject->currentIndex() > 0;
    const int kept = static_cast<int>(names.indexOf(m_subject->currentData().toString()));
    m_subject->setProperty("names", names);
    m_subject->clear();
    for (const QString& name : names)
        m_subject->addItem(name.isEmpty() ? "All ranges at their ends" : "Sweep " + name, name);
    m_subject->setCurrentIndex(kept >= 0 ? kept : wasSweeping && names.size() > 1 ? 1 : 0);
}

void ExtremesView::refresh(LatestJob::Earlier earlier) {
    listArguments();
    const std::string argument = m_subject->currentData().toString().toStdString();
    m_caption->setText(argument.empty() ? "every optional stage on, after the last stage"
                                        : "after " + qt(m_session.selected()));
    m_grid->setShots(
        argument.empty() ? corners(m_session) : sweepOf(m_session, argument, tileCount), earlier);
}

void ExtremesView::keep(int index) {
    const Shot shot = m_grid->shots()[index];
    const Value drawn = m_grid->tiles()[index].draws;
    m_session.document().edit("Keep Extreme", [&](Pipeline& pipeline) {
        pipeline = shot.planner->pipeline();
        forEachStage(pipeline.stages, [&](Stage& stage) {
            if (!drawn.find(stage.id) || !findTransform(stage.type) ||
                (shot.options.hold && stage.id != shot.stage))
                return;
            for (const std::string& name : findTransform(stage.type)->schema.pinnable()) {
                if (name == appliedDraw)
                    stage.pin.set(name, true);
                else if (drawn[stage.id].find(name) &&
                         (!shot.options.hold ||
                          std::ranges::contains(shot.options.hold->draws, name)))
                    stage.pin.set(name, drawn[stage.id][name]);
            }
        });
    });
    m_session.open({shot.entry, shot.options.epoch}, shot.stage);
}

} // namespace auglens::ui
