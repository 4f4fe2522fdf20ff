#include "ui/model/tile_renderer.h"

#include "core/backends/devices.h"
#include "core/render/captions.h"
#include "core/render/glimpse.h"
#include "core/support/parallel.h"
#include "ui/widgets/overlay_painter.h"
#include "ui/widgets/parts.h"

#include <QElapsedTimer>

namespace auglens::ui {
namespace {

/// Larger images are not kept for each tile.
constexpr std::size_t mostBytesKept = std::size_t{8} << 20;
/// During a drag, a request may run on for so long, or the last tiles would never change.
constexpr int graceMilliseconds = 100;

struct Setting {
    Partners samples;
    std::string selected;
    OverlayOptions shown;
    QSize box;
};

void caption(Tile& tile, const Shot& shot, const Plan& plan) {
    for (const Step& step : plan.steps)
        if (step.outcome == Outcome::Applied)
            tile.draws.set(step.id, step.draws);
    if (const Step* stop = plan.stop())
        tile.fault = qt(stop->id + ": " + stop->reason);
    else
        tile.result = plan.end->sample;
    if (const auto lost = std::ranges::count_if(plan.history, &ObjectEvent::isDrop);
        lost > 0 && tile.detail.isEmpty() && shot.stage.empty())
        tile.title += QString(" · %1 lost").arg(lost);
    if (!tile.title.isEmpty() || !shot.options.hold)
        return;
    QStringList values;
    for (const std::string& name : shot.options.hold->draws)
        if (const Value* drawn = tile.draws[shot.stage].find(name))
            values.append(qt(drawCaption(*drawn)));
    values.removeDuplicates();
    tile.title = values.join(", ");
}

Tile tileOf(const Shot& shot, const Setting& setting, const std::shared_ptr<const Backend>& backend,
            std::optional<Trace>& earlier) {
    Tile tile{.title = shot.title, .detail = shot.detail};
    try {
        const auto [name, sample] = setting.samples.load(shot.entry);
        PlanOptions options = shot.options;
        options.partners = setting.samples;
        Trace trace(shot.planner->plan(sample, name, options), backend,
                    earlier ? &*earlier : nullptr);
        const Plan& plan = trace.plan();
        caption(tile, shot, plan);
        const Snapshot& point = plan.step(shot.stage) ? *plan.step(shot.stage)->after : *plan.end;
        const auto isSmall = [](const Snapshot& each) {
            return each.image.byteCount() <= mostBytesKept;
        };
        if (const Step* edited = plan.step(setting.selected);
            edited && isSmall(*edited->before) &&
            edited->before->opCounts[0] <= plan.lastPicture().opCounts[0])
            trace.skipTo(*edited->before);
        const Glimpse seen = glimpseOf(trace, point, setting.box.width(), setting.box.height(),
                                       setting.shown, shot.planner->input().ignoreIndex);
        tile.picture =
            withOverlay(toQImage(seen.picture), seen.overlay, QSize(seen.width, seen.height));
        earlier = isSmall(plan.lastPicture()) && isSmall(*plan.start)
                      ? std::optional(std::move(trace))
                      : std::nullopt;
    } catch (const std::exception& error) {
        tile.fault = qt(error.what());
    }
    return tile;
}

} // namespace

void TileRenderer::render(std::vector<Shot> shots, QSize box, LatestJob::Earlier earlier) {
    OverlayOptions shown = m_session.overlay();
    shown.selected.reset();
    const Setting setting{m_session.samples(), m_session.selected(), shown, box.expandedTo({8, 8})};
    m_job.start(
        [this, shots = std::move(shots), setting, earlier, device = m_session.device(),
         planner = m_session.document().planner()](const LatestJob::Context& job) {
            QElapsedTimer clock;
            clock.start();
            try {
                if (!m_backend || m_backend->name() != device)
                    m_backend = openDevice(device);
            } catch (const std::exception& error) {
                for (int index = 0; index < std::ssize(shots); ++index)
                    job.deliver([this, index, tile = Tile{.fault = qt(error.what())}] {
                        Q_EMIT tileReady(index, tile);
                    });
                return;
            }
            m_earlier.resize(shots.size());
            std::atomic<std::size_t> done = 0;
            forEachInParallel(shots.size(), [&](std::size_t index) {
                if (job.stop.stop_requested() &&
                    (earlier == LatestJob::Earlier::Discard || clock.elapsed() > graceMilliseconds))
                    return;
                job.deliver([this, index,
                             tile = tileOf(shots[index], setting, m_backend, m_earlier[index])] {
                    Q_EMIT tileReady(static_cast<int>(index), tile);
                });
                ++done;
            });
            if (done == shots.size())
                job.deliver([this, planner] { Q_EMIT finished(planner.get()); });
        },
        earlier);
}

} // namespace auglens::ui
