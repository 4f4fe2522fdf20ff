#include "ui/views/compare_view.h"

#include "core/backends/devices.h"
#include "core/render/difference.h"
#include "core/render/display.h"
#include "core/support/text.h"

#include <QBoxLayout>
#include <QToolButton>

namespace auglens::ui {
namespace {

constexpr int largestTint = 1280;

enum class Against : std::uint8_t { OwnInput, Stage, Snapshot, Device };

struct Reference {
    Against against = Against::OwnInput;
    /// The stage's id, which is empty for the input, or the device.
    std::string name;
    std::shared_ptr<const Planner> snapshot;
    Partners partners;
};

struct Comparison {
    Image values;
    Image display;
    std::shared_ptr<const Overlay> overlay;
    std::optional<Difference> difference;
    /// Why one of those is missing.
    QString fault;
};

Trace traceOf(const Frame& frame, const Reference& reference, const Trace& own,
              const std::optional<Trace>& earlier) {
    const Plan& plan = own.plan();
    if (reference.against == Against::Device)
        return {plan, openDevice(reference.name), earlier ? &*earlier : nullptr};
    if (reference.against != Against::Snapshot)
        return own;
    return {reference.snapshot->plan(
                plan.input(), plan.sampleName,
                {plan.seed, plan.epoch, Pins::Use, frame.hold, {}, {}, reference.partners}),
            openDevice(own.device()), earlier ? &*earlier : nullptr};
}

const Snapshot& pointOf(const Plan& plan, const Frame& frame, const Reference& reference) {
    const std::string& id = reference.against == Against::Stage ? reference.name : frame.viewed;
    if (const Step* step = plan.step(id))
        return reference.against == Against::OwnInput ? *step->before : *step->after;
    // A stage that the snapshot lacks is compared with the last one before it that both have.
    const Snapshot* point = plan.start.get();
    for (const Step& step : frame.plan()->steps) {
        if (id.empty() || step.id == id)
            break;
        if (const Step* shared = step.isContainer ? nullptr : plan.step(step.id))
            point = shared->after.get();
    }
    return *point;
}

Comparison compare(const Frame& frame, const Trace& own, const Reference& reference,
                   std::optional<Trace>& earlier) {
    Comparison result;
    try {
        Trace& trace = earlier.emplace(traceOf(frame, reference, own, earlier));
        const Snapshot& point = pointOf(trace.plan(), frame, reference);
        trace.runTo(point);
        result.values = trace.imageAt(point);
        result.display = displayPixels(result.values);
        result.overlay = std::make_shared<const Overlay>(
            overlayAt(trace, point, frame.shown, frame.planner->input().ignoreIndex, largestTint));
        result.difference = differenceOf(result.values, frame.imageAt(frame.viewedPoint()));
    } catch (const std::exception& error) {
        result.fault = qt(error.what());
    }
    return result;
}

QString textOf(const Comparison& result) {
    if (!result.difference)
        return result.fault;
    const Difference& found = *result.difference;
    return found.largest == 0 ? "identical"
                              : qt(fmt("largest difference {:.3g} of 255 at x {}, y {} · {} differ",
                                       found.largest, found.x, found.y, percentText(found.share)));
}

} // namespace

CompareView::CompareView(Session& session, Previewer& previewer)
    : View(session), m_previewer(previewer) {
    describe(m_reference, "Compare with", "What the selected stage is compared with");
    describe(m_mode, "Comparison", "How the two are shown");
    m_reference->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_reference->setMinimumContentsLength(15);
    m_reference->setMaxVisibleItems(24);
    m_mode->addItems({"Wipe", "Side by side", "Flicker", "Difference"});
    m_result->setObjectName("difference");
    m_result->setContentsMargins(12, 3, 12, 3);
    QToolButton* take =
        makeButton("Take snapshot", "Compare later edits with the pipeline as it is now", "link");
    QHBoxLayout* bar = layOut(m_pair);
    layout()->addWidget(m_result);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{makeLabel("With", "muted"), m_reference, m_mode})
        bar->addWidget(widget);
    bar->addStretch();
    bar->addWidget(take);
    setFocusProxy(m_pair);

    connect(take, &QToolButton::clicked, this, &CompareView::takeSnapshot);
    connect(&session.document(), &Document::replaced, this, [this] { m_snapshot.reset(); });
    connect(&previewer, &Previewer::frameChanged, this, &CompareView::follow);
    for (const ChoiceBox* box : {m_reference, m_mode})
        connect(box, &QComboBox::activated, this, &CompareView::restart);
    connect(m_reference, &QComboBox::highlighted, this, [this] {
        if (std::exchange(m_hasProbed, true)) // loading LibTorch is left until the list is used
            return;
        m_probe.start([this](const LatestJob::Context& job) {
            job.deliver([this, devices = listDevices()] {
                for (const Device& device : devices)
                    if (device.available && device.name != "auto" &&
                        !m_devices.contains(qt(device.name)))
                        m_devices.append(qt(device.name));
                listReferences();
            });
        });
    });
}

void CompareView::takeSnapshot() {
    m_snapshot = m_session.document().planner();
    listReferences();
    m_reference->setCurrentIndex(1);
    restart();
}

void CompareView::listReferences() {
    QList<std::pair<QString, QVariantList>> items;
    const auto add = [&](const QString& text, Against against, const QString& name = {}) {
        items.append({text, {static_cast<int>(against), name}});
    };
    add("What it gets", Against::OwnInput);
    add(m_snapshot ? "The snapshot" : "As opened", Against::Snapshot);
    add("Input", Against::Stage);
    for (const ResolvedStage& each : m_session.document().planner()->stages())
        add(qt(each.stage->id), Against::Stage, qt(each.stage->id));
    for (const QString& device : std::as_const(m_devices))
        add("Device " + device, Against::Device, device);
    const QVariant chosen = m_reference->currentData();
    for (int index = 0; index < items.size(); ++index) {
        if (index == m_reference->count())
            m_reference->addItem({});
        m_reference->setItemText(index, items[index].first);
        m_reference->setItemData(index, items[index].second);
    }
    while (m_reference->count() > items.size())
        m_reference->removeItem(m_reference->count() - 1);
    m_reference->setCurrentIndex(std::max(0, m_reference->findData(chosen)));
}

void CompareView::refresh(LatestJob::Earlier earlier) {
    listReferences();
    const FramePtr frame = m_previewer.frame();
    if (frame && frame->isThinned)
        return; // the whole one follows
    if (!frame || !frame->trace) {
        m_job.cancel();
        m_pair->setMode(CanvasPair::Mode::SecondAlone);
        m_pair->second().setMessage(frame ? qt(frame->error) : QString());
        m_result->clear();
        return;
    }
    const QVariantList chosen = m_reference->currentData().toList();
    Reference reference{static_cast<Against>(chosen[0].toInt()), chosen[1].toString().toStdString(),
                        m_snapshot, m_session.samples()};
    if (reference.against == Against::Snapshot && !m_snapshot)
        reference.snapshot = std::make_shared<const Planner>(m_session.document().opened());
    const QString viewed = frame->viewed.empty() ? "Input" : qt(frame->viewed);
    const QString title =
        reference.against == Against::OwnInput ? "Before " + viewed : m_reference->currentText();
    const QString ownTitle = reference.against == Against::Device
                                 ? viewed + " on " + qt(m_session.device())
                             : reference.against == Against::Snapshot ? viewed + " now"
                                                                      : viewed;
    const auto mode = static_cast<CanvasPair::Mode>(m_mode->currentIndex());
    m_job.start(
        [=, this, own = *frame->trace](const LatestJob::Context& job) {
            job.deliver([=, this, result = compare(*frame, own, reference, m_earlier)] {
                const bool showsDifference = mode == CanvasPair::Mode::SecondAlone;
                m_pair->setMode(mode);
                m_pair->setTitles(title, showsDifference && result.difference
                                             ? qt(fmt("White is {:.3g}",
                                                      std::max(1.0, result.difference->largest)))
                                             : ownTitle);
                m_result->setText(textOf(result));
                if (result.display.isNull())
                    m_pair->first().setMessage(result.fault);
                else
                    m_pair->first().setPicture(result.values, result.display, result.overlay);
                if (!showsDifference)
                    m_pair->second().setPicture(frame->imageAt(frame->viewedPoint()),
                                                frame->display, frame->overlay);
                else if (result.difference)
                    m_pair->second().setPicture(result.difference->levels,
                                                result.difference->display,
                                                std::make_shared<const Overlay>());
                else
                    m_pair->second().setMessage(result.fault);
                m_pair->first().follow(m_pair->second());
            });
        },
        earlier);
}

} // namespace auglens::ui
