#include "core/formats/trace_file.h"

#include "core/support/error.h"

#include <algorithm>

namespace auglens {
namespace {

void describeImage(Value& entry, const ImageInfo& info) {
    entry.set("shape", Value::listOf(info.shape()));
    entry.set("dtype", nameOf(info.dtype));
    entry.set("layout", nameOf(info.layout));
}

Value stepToValue(const Trace& trace, const Step& step) {
    const Trace::Cost cost = trace.costOf(step);
    Value entry = Value::Map{
        {"id", step.id},
        {"type", step.type},
        {"depth", step.depth},
        {"applied", step.outcome == Outcome::Applied || step.outcome == Outcome::Dropped},
        {"previewed", step.outcome != Outcome::NotPreviewed},
        {"outcome", nameOf(step.outcome)},
        {"in_doubt", step.inDoubt},
        {"draws", step.draws},
        {"shape_before", Value::listOf(step.before->image.shape())}};
    describeImage(entry, step.after->image);
    entry.set("milliseconds", cost.milliseconds);
    entry.set("device", cost.ranOnCpu ? "cpu" : trace.device());
    entry.set("ran_on_cpu_instead", cost.ranOnCpu);
    if (!step.reason.empty())
        entry.set("reason", step.reason);
    return entry;
}

} // namespace

Value toValue(const Trace& trace) {
    const Plan& plan = trace.plan();
    Value::List stages;
    for (const Step& step : plan.steps)
        stages.push_back(stepToValue(trace, step));
    Value input;
    describeImage(input, plan.start->image);
    Value stopped;
    if (const Step* stop = plan.stop())
        stopped = Value::Map{
            {"stage", stop->id}, {"outcome", nameOf(stop->outcome)}, {"reason", stop->reason}};
    return Value::Map{{"item", plan.sampleName},       {"seed", plan.seed},
                      {"epoch", plan.epoch},           {"device", trace.device()},
                      {"input", std::move(input)},     {"stages", std::move(stages)},
                      {"stopped", std::move(stopped)}, {"sample", outline(plan.end->sample)},
                      {"objects", Value::List()},      {"dropped", Value::List()}};
}

PlanOptions replayOptions(const Value& saved) {
    if (!saved["stages"].isList())
        throw Error("this is not a trace.json: it has no list of “stages”");
    PlanOptions options;
    if (saved["seed"].isInteger())
        options.seed = saved["seed"].integer();
    if (saved["epoch"].isInteger())
        options.epoch = saved["epoch"].integer();
    for (const Value& stage : saved["stages"].list()) {
        const Value::List& quantiles = stage["quantiles"].list();
        if (!stage["id"].isText() || !std::ranges::all_of(quantiles, &Value::isNumber))
            throw Error("this is not a trace.json: a stage has no “id”, or quantiles that are not "
                        "numbers");
        StageReplay& replay = options.replay[stage["id"].text()];
        replay.draws = stage["draws"].map();
        if (stage["applied"].isBool())
            replay.draws.set(appliedDraw, stage["applied"]);
        if (stage.find("quantiles")) {
            replay.tape.emplace();
            for (const Value& quantile : quantiles)
                replay.tape->push_back(quantile.number());
        }
    }
    return options;
}

} // namespace auglens
