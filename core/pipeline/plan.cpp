#include "core/pipeline/plan.h"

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
