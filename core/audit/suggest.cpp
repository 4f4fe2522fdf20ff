#include "core/audit/suggest.h"

#include "core/audit/run.h"
#include "core/checks/fixes.h"
#include "core/pipeline/args.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace auglens {
namespace {

constexpr int halvings = 7;

class Search {
public:
    Search(const Pipeline& pipeline, const Dataset& dataset, const std::string& stage,
           const Param& param, Goal goal, const std::stop_token& stop)
        : m_pipeline(pipeline), m_dataset(dataset), m_stage(stage), m_param(param), m_goal(goal),
          m_stop(stop) {
        // Planning alone is some 50 times cheaper than pixels.
        const std::size_t samples = keeps() ? 3000 : 96;
        m_options = {static_cast<int>(std::max<std::size_t>(1, samples / dataset.entries.size())),
                     keeps(), samples};
    }

    Suggestion run() {
        const Stage& stage = *findStage(m_pipeline, m_stage);
        const Range now = rangeOf(m_param, stage.args.find(m_param.name) ? stage.args[m_param.name]
                                                                         : m_param.initial);
        Range span{std::min(m_param.slider.low, now.low), std::max(m_param.slider.high, now.high)};
        if (isMirrored())
            span.low = -span.high;
        m_step = m_param.whole ? m_param.step
                               : std::pow(10, std::floor(std::log10((span.high - span.low) / 90)));
        m_origin = m_param.whole ? m_param.slider.low : 0;

        const double centre = gentlest(span, now);
        Range best = widest({centre, centre}, span);
        if (!isMirrored()) { // one end may have room that the other lacks
            const Range lower = widest(best, {span.low, best.high});
            const Range higher = widest(best, {best.low, span.high});
            const Range& wider = lower.high - lower.low > higher.high - higher.low ? lower : higher;
            if (wider.high - wider.low > 1.2 * (best.high - best.low))
                best = wider;
        }
        const Trial& trial = tried(best);
        return {valueOf(best), trial.share, trial.samples,
                setting(m_stage, m_param.name, valueOf(best))};
    }

private:
    struct Trial {
        double share = 0;
        std::int64_t samples = 0;
        std::int64_t failed = 0;
    };

    bool keeps() const { return m_goal.kind == Goal::Kind::KeepObjects; }
    bool isMirrored() const { return m_param.kind == Param::Kind::Delta; }
    double margin(const Trial& trial) const {
        return keeps() ? trial.share - m_goal.share : m_goal.share - trial.share;
    }

    double snapped(double value) const {
        const double stepped = m_origin + std::round((value - m_origin) / m_step) * m_step;
        return numberIn(fmt("{:.10g}",
                            std::clamp(stepped, m_param.limits.low, m_param.limits.high) + 0.0))
            .number();
    }

    Value valueOf(Range range) const {
        const auto number = [&](double value) {
            return m_param.whole ? Value(std::llround(value)) : Value(value);
        };
        return isMirrored() ? number(range.high) : pairOf(number(range.low), number(range.high));
    }

    const Trial& tried(Range range) {
        if (const auto known = m_trials.find({range.low, range.high}); known != m_trials.end())
            return known->second;
        Pipeline edited = m_pipeline;
        setting(m_stage, m_param.name, valueOf(range)).apply(edited);
        const Audit audit = runAudit(Planner(std::move(edited)), m_dataset, m_options, m_stop);
        if (m_stop.stop_requested())
            throw Error("The search was cancelled.");
        if (keeps() && audit.failed < audit.samples && audit.objects.seen.count == 0)
            throw Error("The data set has no objects to keep.");
        return m_trials[{range.low, range.high}] = {keeps() ? audit.objects.kept()
                                                            : audit.meanClipping(),
                                                    audit.samples - audit.failed, audit.failed};
    }

    /// Of the values that may mean "no change", the one that does least harm.
    double gentlest(Range span, Range now) {
        std::vector<double> candidates{std::clamp(0.0, span.low, span.high)};
        if (!isMirrored())
            candidates.insert(span.low < 0 ? candidates.end() : candidates.begin(),
                              {std::clamp(1.0, span.low, span.high), (now.low + now.high) / 2});
        else if (m_param.slider.low > 0)
            candidates = {m_param.slider.low};
        const double centre = snapped(std::ranges::max(candidates, {}, [&](double value) {
            const Trial& trial = tried({snapped(value), snapped(value)});
            return std::pair(-trial.failed, std::min(0.0, margin(trial)));
        }));
        const Trial& trial = tried({centre, centre});
        if (trial.samples == 0)
            throw Error("Every sample would crash; put the problems right first.");
        if (margin(trial) < 0)
            throw Error(fmt(
                "Even with {} fixed at {:g}, {} is {}, so other arguments or stages are the cause.",
                m_param.name, centre, percentText(trial.share), keeps() ? "kept" : "clipped"));
        m_failed = trial.failed;
        return centre;
    }

    /// On the way from a range that meets the goal to another.
    Range widest(Range from, Range to) {
        const auto at = [&](double share) {
            return Range{snapped(std::lerp(from.low, to.low, share)),
                         snapped(std::lerp(from.high, to.high, share))};
        };
        const auto meets = [&](double share) {
            const Trial& trial = tried(at(share));
            return trial.failed <= m_failed && margin(trial) >= 0;
        };
        Range shares{meets(1) ? 1.0 : 0.0, 1};
        for (int round = 0; round < halvings && shares.low < 1; ++round) {
            const double middle = (shares.low + shares.high) / 2;
            (meets(middle) ? shares.low : shares.high) = middle;
        }
        return at(shares.low);
    }

    const Pipeline& m_pipeline;
    const Dataset& m_dataset;
    const std::string& m_stage;
    const Param& m_param;
    Goal m_goal;
    const std::stop_token& m_stop;
    AuditOptions m_options;
    double m_step = 1;
    double m_origin = 0;
    std::int64_t m_failed = 0;
    std::map<std::pair<double, double>, Trial> m_trials;
};

} // namespace

bool isSuggestible(const Param& param) {
    return param.kind == Param::Kind::Range || param.kind == Param::Kind::Delta;
}

Suggestion suggestRange(const Pipeline& pipeline, const Dataset& dataset, const std::string& stage,
                        const std::string& argument, Goal goal, const std::stop_token& stop) {
    const Stage* found = findStage(pipeline, stage);
    const Transform* transform = found ? findTransform(found->type) : nullptr;
    if (!transform) {
        std::vector<std::string> ids;
        forEachStage(pipeline.stages, [&](const Stage& each) {
            if (findTransform(each.type))
                ids.push_back(each.id);
        });
        throw Error(
            fmt("There is no previewed stage with the id “{}”. There are {}.", stage, join(ids)));
    }
    const Param* param = transform->schema.param(argument);
    if (!param || !isSuggestible(*param))
        throw Error(fmt("{} has no range “{}”.", stage, argument));
    const Value& value = found->args.find(argument) ? found->args[argument] : param->initial;
    if (value.isNull() || !faultIn(*param, value).empty() ||
        (param->isOtherForm && param->isOtherForm(value)))
        throw Error(fmt("“{}” must first be set to a range.", argument));
    return Search(pipeline, dataset, stage, *param, goal, stop).run();
}

std::optional<Fix> usingStatistics(const Planner& planner, const Audit& audit,
                                   const Sample& sample) {
    const Plan plan = planner.plan(sample, "", {.sweep = Sweep{true}});
    for (std::size_t index = plan.steps.size(); index-- > 0 && audit.looks > 0;) {
        const ResolvedStage& resolved = planner.stages()[index];
        const Step& step = plan.steps[index];
        if (step.outcome != Outcome::Applied || resolved.transform->schema.family != "Tensor" ||
            !resolved.transform->schema.param("mean") || libraryOf(step.type) == "kneron")
            continue;
        const Args args(resolved.transform->schema.params, resolved.stage->args);
        const ImageInfo& before = step.before->image;
        const double unit = args.has("max_pixel_value") ? args.number("max_pixel_value") : 1;
        std::array<std::vector<double>, 2> numbers{audit.mean(), audit.deviation()};
        std::vector<Fix> parts;
        for (const bool isMean : {true, false}) {
            std::vector<double>& levels = numbers[isMean ? 0 : 1];
            if (step.after->image.order == ColorOrder::Bgr && levels.size() == 3)
                std::ranges::reverse(levels);
            Value::List items;
            for (const double level : levels) // a flat channel would be divided by 0
                items.emplace_back(
                    numberIn(fmt("{:.4g}", ((isMean ? before.black[0] : 0) +
                                            std::max(level, isMean ? 0 : 1e-3) *
                                                (before.white[0] - before.black[0])) /
                                               unit))
                        .number());
            parts.push_back(setting(step.id, isMean ? "mean" : "std", Value::tuple(items)));
        }
        return Fix{"Use these in " + step.id, [parts](Pipeline& pipeline) {
                       for (const Fix& part : parts)
                           part.apply(pipeline);
                   }};
    }
    return std::nullopt;
}

} // namespace auglens
