#include "core/checks/habits.h"

#include "core/dataset/labels/mask_file.h"
#include "core/dataset/scan.h"
#include "core/support/text.h"

namespace auglens {

void Habits::watch(const Plan& plan) {
    for (const Object& object : listIn(plan.end->objects))
        if (!object.isBoxLost && !plan.stop())
            m_survivors.insert(object.source);
    for (const ObjectEvent& event : plan.history)
        if (event.kind >= ObjectEvent::Kind::Small && event.isDrop() &&
            std::cmp_less(event.source, listIn(plan.start->objects).size()))
            m_filtered.try_emplace(event.source, plan.steps[event.step].id, event);
    for (const Step& step : plan.steps)
        if (step.draws.find("fallback"))
            m_fallbacks.insert(step.id);
}

std::optional<Problem> Habits::filteredBox() const {
    for (const auto& [source, loss] : m_filtered) {
        const Objects& objects = **m_input.sample.get<ObjectsPtr>(item::objects);
        const Object& object = objects.list[source];
        if (!m_survivors.contains(source))
            return Problem{
                Severity::Warning, "filtered-boxes",
                fmt("A filter drops the box of {} {} in every draw ({}), so the model never trains "
                    "on it, though validation may expect it. The audit counts such boxes.",
                    objects.classOf(object).name, object.id, reasonOf(loss.second)),
                loss.first};
    }
    return std::nullopt;
}

std::optional<Problem> Habits::fallingBack(const std::string& stage) const {
    constexpr int draws = 60;
    int count = 0;
    for (int epoch = 0; epoch < draws; ++epoch)
        count +=
            m_planner.plan(m_input.sample, "", {.seed = 0, .epoch = epoch, .hold = Hold{stage}})
                    .step(stage)
                    ->draws.find("fallback")
                ? 1
                : 0;
    if (2 * count < draws)
        return std::nullopt;
    return Problem{Severity::Warning, "crop-fallback",
                   fmt("No crop of this scale and ratio fits in {:.0f}% of the draws, so training "
                       "gets the same centre crop each time. Widen the ratio, or lower the scale.",
                       100.0 * count / draws),
                   stage};
}

std::vector<Problem> Habits::problems() const {
    std::vector<Problem> found;
    if (const std::optional<Problem> problem = filteredBox())
        found.push_back(*problem);
    for (const std::string& stage : m_fallbacks)
        if (const std::optional<Problem> problem = fallingBack(stage))
            found.push_back(*problem);
    const auto* objects = m_input.sample.get<ObjectsPtr>(item::objects);
    if (objects && !m_input.mask.isNull() && m_planner.input().mayPass(Target::Mask))
        if (const std::vector<int> ids = unknownMaskIds(*(*objects)->classes, idsIn(m_input.mask),
                                                        m_planner.input().ignoreIndex);
            !ids.empty())
            found.push_back({Severity::Warning, "unknown-class",
                             fmt("A mask holds {}, which is neither a class nor the ignore value, "
                                 "so the loss may raise on it.",
                                 brief(Value::listOf(ids)))});
    return found;
}

} // namespace auglens
