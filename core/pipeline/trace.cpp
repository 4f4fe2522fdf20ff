#include "core/pipeline/trace.h"

#include "core/pipeline/execute.h"

#include <algorithm>
#include <chrono>

namespace auglens {

Trace::Trace(Plan plan, std::shared_ptr<const Backend> backend, const Trace* previous)
    : m_plan(std::make_shared<const Plan>(std::move(plan))), m_backend(std::move(backend)),
      m_results(m_plan->lanes.size()) {
    for (std::size_t lane = 0; lane < m_results.size(); ++lane) {
        m_results[lane][0].image = m_plan->lanes[lane].input;
        for (const Step& step : m_plan->steps)
            for (const SnapshotPtr& point : {step.before, step.after})
                m_results[lane].try_emplace(point->opCounts[lane]);
    }
    if (previous && previous->device() == device() &&
        previous->m_results.size() == m_results.size())
        inherit(*previous);
}

void Trace::inherit(const Trace& previous) {
    for (std::size_t lane = 0; lane < m_results.size(); ++lane) {
        const Lane& now = m_plan->lanes[lane];
        const Lane& then = previous.m_plan->lanes[lane];
        // `previous` keeps its input alive, so an equal address means the same pixels.
        if (now.input.data() != then.input.data() || now.input.info() != then.input.info())
            continue;
        const auto shared = static_cast<std::size_t>(std::ranges::mismatch(now.ops, then.ops).in1 -
                                                     now.ops.begin());
        for (auto& [count, result] : m_results[lane]) {
            const auto old = previous.m_results[lane].find(count);
            if (count > shared || old == previous.m_results[lane].end())
                break;
            result = old->second;
        }
    }
}

void Trace::compute(std::size_t lane, std::size_t from, std::size_t to) {
    const std::span<const Op> part = std::span(m_plan->lanes[lane].ops).first(to).subspan(from);
    const auto started = std::chrono::steady_clock::now();
    const Image image = runOps(*m_backend, m_results[lane].at(from).image, part);
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - started;
    m_results[lane].at(to) = {image, {taken.count(), !hasKernels(*m_backend, part)}};
}

bool Trace::runTo(const Snapshot& point, const std::stop_token& stop) {
    for (std::size_t lane = 0; lane < m_results.size(); ++lane) {
        for (auto from = m_results[lane].begin(); from->first < point.opCounts[lane]; ++from) {
            const auto& [count, result] = *std::next(from);
            if (!result.image.isNull())
                continue;
            if (stop.stop_requested())
                return false;
            compute(lane, from->first, count);
        }
    }
    return true;
}

std::size_t Trace::lastKnown(std::size_t lane, const Snapshot& point) const {
    auto from = m_results[lane].find(point.opCounts[lane]);
    while (from->second.image.isNull() && from->first > 0)
        --from;
    return from->first;
}

void Trace::skipTo(const Snapshot& point) {
    for (std::size_t lane = 0; lane < m_results.size(); ++lane)
        if (const std::size_t from = lastKnown(lane, point);
            !m_results[lane].at(from).image.isNull() && from < point.opCounts[lane])
            compute(lane, from, point.opCounts[lane]);
}

Image Trace::thinnedAt(const Snapshot& point, int lane, int width, int height) const {
    const std::size_t from = lastKnown(lane, point);
    const Image& known = m_results[lane].at(from).image;
    if (known.isNull())
        return {};
    std::vector<Op> ops(
        std::from_range,
        std::span(m_plan->lanes[lane].ops).first(point.opCounts[lane]).subspan(from));
    ImageInfo info = known.info();
    for (const Op& op : ops)
        info = infoAfter(op, info);
    if (info.width != point.image.width || info.height != point.image.height)
        return {};
    // The exact kind takes each cell's middle, but only the other is fused with a resize before it.
    ops.emplace_back(op::Resize{
        width, height, ops.empty() ? op::Interpolation::NearestExact : op::Interpolation::Nearest});
    return runOps(*m_backend, known, ops);
}

Image Trace::imageAt(const Snapshot& point, int lane) const {
    return m_results[lane].at(point.opCounts[lane]).image;
}

Trace::Cost Trace::costBetween(const Snapshot& from, const Snapshot& to) const {
    Cost total;
    for (std::size_t lane = 0; lane < m_results.size(); ++lane) {
        const auto last = m_results[lane].upper_bound(to.opCounts[lane]);
        for (auto it = m_results[lane].upper_bound(from.opCounts[lane]); it != last; ++it) {
            total.milliseconds += it->second.cost.milliseconds;
            total.ranOnCpu |= it->second.cost.ranOnCpu;
        }
    }
    return total;
}

} // namespace auglens
