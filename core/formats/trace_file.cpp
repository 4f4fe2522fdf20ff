#include "core/formats/trace_file.h"

#include "core/labels/masks.h"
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
    if (!step.partners.empty())
        entry.set("partners", Value::listOf(step.partners));
    if (!step.reason.empty())
        entry.set("reason", step.reason);
    return entry;
}

Value valueOf(const Box& box) {
    return Value::List{box.x1, box.y1, box.x2, box.y2};
}

Value identityOf(const Objects& objects, const Object& object) {
    const Value number = numberIn(object.id);
    const bool isNumber = number.isInteger() && std::to_string(number.integer()) == object.id;
    return Value::Map{{"id", isNumber ? number : Value(object.id)},
                      {"piece", object.piece},
                      {"label", objects.classOf(object).name}};
}

Value objectsToValue(const Trace& trace) {
    const Plan& plan = trace.plan();
    const std::vector<MaskSummary> masks =
        plan.instanceLane
            ? summariseMasks(*plan.end->objects, trace.imageAt(*plan.end, *plan.instanceLane))
            : std::vector<MaskSummary>();
    auto histories = plan.histories();
    Value::List described;
    for (const Object& object : listIn(plan.end->objects)) {
        if (object.isLost)
            continue;
        Value::List keypoints;
        for (const Keypoint& each : object.keypoints)
            keypoints.emplace_back(
                Value::List{each.at.x, each.at.y, each.isLost ? 0 : each.visibility});
        Value::List polygons;
        for (const Polygon& polygon : object.polygons) {
            Value::List numbers;
            for (const auto [x, y] : polygon)
                numbers.append_range(std::array{x, y});
            polygons.emplace_back(std::move(numbers));
        }
        Value& entry = described.emplace_back(identityOf(*plan.end->objects, object));
        entry.set("box", object.isBoxLost ? Value() : valueOf(object.box));
        entry.set("keypoints", std::move(keypoints));
        entry.set("polygons", std::move(polygons));
        entry.set("crowd", object.isCrowd);
        if (!masks.empty()) {
            entry.set("mask_pixels", masks[object.source].pixels);
            entry.set("mask_box", masks[object.source].pixels > 0
                                      ? valueOf(masks[object.source].extent)
                                      : Value());
        }
        entry.set("history", Value::listOf(histories[object.key()]));
    }
    return described;
}

Value dropsToValue(const Plan& plan) {
    auto histories = plan.histories();
    Value::List described;
    for (const ObjectEvent& event : plan.history) {
        if (!event.isDrop())
            continue;
        // The objects themselves stay first in the list, and a piece has its source's name.
        const Objects& objects = *plan.end->objects;
        Value& entry = described.emplace_back(identityOf(objects, objects.list[event.source]));
        entry.set("piece", event.piece);
        entry.set("stage", plan.steps[event.step].id);
        entry.set("reason", reasonOf(event));
        entry.set("history", Value::listOf(histories[{event.source, event.piece}]));
    }
    return described;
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
    return Value::Map{{"item", plan.sampleName},
                      {"seed", plan.seed},
                      {"epoch", plan.epoch},
                      {"device", trace.device()},
                      {"input", std::move(input)},
                      {"stages", std::move(stages)},
                      {"stopped", std::move(stopped)},
                      {"sample", outline(plan.end->sample)},
                      {"objects", objectsToValue(trace)},
                      {"dropped", dropsToValue(plan)}};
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
