#include "core/pipeline/plan.h"

#include "core/pipeline/execute.h"

#include <algorithm>

namespace auglens {

std::string_view nameOf(Outcome outcome) {
    constexpr std::array names{"applied", "skipped", "disabled",   "not previewed",
                               "dropped", "failed",  "not reached"};
    return names[static_cast<int>(outcome)];
}

const Step* Plan::step(std::string_view id) const {
    const auto found = std::ranges::find(steps, id, &Step::id);
    return found == steps.end() ? nullptr : &*found;
}

std::span<const Op> Plan::opsBetween(const Snapshot& from, const Snapshot& to, int lane) const {
    return std::span(lanes[lane].ops).first(to.opCounts[lane]).subspan(from.opCounts[lane]);
}

const Snapshot& Plan::lastPicture() const {
    const auto keepsLook = [](const Op& op) {
        const auto* linear = std::get_if<op::Linear>(&op);
        const auto* channels = std::get_if<op::Channels>(&op);
        return (linear && linear->effect == op::Effect::Units && isFloat(linear->dtype)) ||
               (channels && channels->changesOrder) || std::holds_alternative<op::Relayout>(op);
    };
    const Snapshot* last = end.get();
    for (const Step& step : steps)
        if (step.after->opCounts[0] < last->opCounts[0] &&
            std::ranges::all_of(opsBetween(*step.after, *end), keepsLook))
            last = step.after.get();
    return std::ranges::all_of(lanes[0].ops, keepsLook) ? *start : *last;
}

Sample Plan::input() const {
    return withPixels(start->sample, [&](int lane) { return lanes[lane].input; });
}

std::map<ObjectKey, std::vector<std::string>> Plan::histories() const {
    std::map<ObjectKey, std::vector<std::string>> lines;
    for (const ObjectEvent& event : history)
        lines[{event.source, event.piece}].push_back(describe(event, steps[event.step].id));
    return lines;
}

const Step* Plan::stop() const {
    const auto found = std::ranges::find_if(steps, [](const Step& step) {
        return step.outcome == Outcome::Failed || step.outcome == Outcome::Dropped;
    });
    return found == steps.end() ? nullptr : &*found;
}

} // namespace auglens
