#include "ui/model/sweep.h"

#include "core/pipeline/args.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"
#include "ui/widgets/parts.h"

#include <cmath>

namespace auglens::ui {

std::vector<const Param*> sweepable(const Session& session) {
    const Stage* stage = findStage(session.pipeline(), session.selected());
    const Transform* transform = stage && stage->enabled ? findTransform(stage->type) : nullptr;
    std::vector<const Param*> found;
    if (!transform || transform->schema.isContainer)
        return found;
    const Args args(transform->schema.params, stage->args);
    for (const Param& param : transform->schema.params) {
        const bool isSlid = param.kind == Param::Kind::Range || param.kind == Param::Kind::Delta ||
                            param.kind == Param::Kind::Number;
        if (isSlid && param.name != transform->schema.gate && !args[param.name].isNull() &&
            faultIn(param, args[param.name]).empty())
            found.push_back(&param);
    }
    return found;
}

std::vector<Shot> sweepOf(Session& session, const std::string& argument, int count) {
    const std::vector<const Param*> params = sweepable(session);
    const auto found = std::ranges::find(params, argument, &Param::name);
    std::vector<Shot> shots;
    for (int index = 0; found != params.end() && index < count; ++index) {
        const Param& param = **found;
        const double share = index / (count - 1.0);
        Shot& shot =
            shots.emplace_back(session.document().planner(), session.imageIndex(),
                               PlanOptions{.epoch = session.epoch(),
                                           .pins = Pins::Use,
                                           .hold = Hold{session.selected(), param.draws, share}},
                               session.selected());
        if (!param.draws.empty())
            continue;
        const double number = std::lerp(param.slider.low, param.slider.high, share);
        const Value value =
            param.whole ? Value(std::llround(param.slider.low +
                                             std::round((number - param.slider.low) / param.step) *
                                                 param.step))
                        : Value(numberIn(fmt("{:.3g}", number)).number());
        Pipeline edited = session.pipeline();
        findStage(edited, session.selected())
            ->args.set(param.name, param.kind == Param::Kind::Range ? pairOf(value, value) : value);
        shot.planner = std::make_shared<const Planner>(std::move(edited));
        shot.title = qt(brief(value));
    }
    return shots;
}

} // namespace auglens::ui
