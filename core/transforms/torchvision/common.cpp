#include "core/transforms/torchvision/common.h"

#include "core/support/text.h"

#include <algorithm>

namespace auglens::torchvision {
namespace {

/// Pillow's numbers for them are their places here.
constexpr std::array<std::string_view, 4> pillowModes{"nearest", "lanczos", "bilinear", "bicubic"};

bool isFillByKind(const Value& value) {
    const auto isEntry = [](const auto& entry) {
        const auto& [kind, own] = entry;
        return std::ranges::contains(std::array{"Image", "Mask", "others"}, kind) &&
               (own.isNull() || own.isNumber() ||
                (!own.list().empty() && std::ranges::all_of(own.list(), &Value::isNumber)));
    };
    return value.isMap() && std::ranges::all_of(value.map(), isEntry);
}

bool isInSample(const StageContext& stage, Target label) {
    if (label == Target::Mask)
        return stage.sample().find(item::mask) || stage.sample().find(item::instances);
    return !listIn(stage.objects()).empty() &&
           (label == Target::Boxes || stage.objects()->hasKeypoints());
}

} // namespace

Schema described(std::string family, Description description) {
    return {.type = "torchvision." + std::move(description.name),
            .family = std::move(family),
            .summary = std::move(description.summary),
            .params = std::move(description.params),
            .draws = std::move(description.draws),
            .accepts = Accepts::TensorOrPillow,
            .onPillow = std::move(description.onPillow),
            .gating = Schema::Gating::EvenIfChosen};
}

void planInterleaved(StageContext& stage, void (*plan)(StageContext&)) {
    const ImageInfo before = stage.image();
    stage.useLabelRules(keepingRules(stage));
    if (before.layout == Layout::CHW)
        stage.apply(op::Relayout{Layout::HWC, before.storage});
    plan(stage);
    if (before.layout == Layout::CHW)
        stage.apply(op::Relayout{Layout::CHW, before.storage});
}

Param wholes(std::string name, Value initial, Range slider, std::vector<std::size_t> lengths,
             std::string help) {
    Param param = wholeNumber(std::move(name), 0, slider, std::move(help));
    param.kind = Kind::Numbers;
    param.initial = std::move(initial);
    param.unit = "px";
    param.lengths = std::move(lengths);
    param.isOtherForm = [](const Value& value) {
        return value.list().size() == 1 && value.list()[0].isWhole() &&
               value.list()[0].number() >= 1 && value.list()[0].number() <= maxSide;
    };
    return param;
}

Param positiveRange(std::string name, Value initial, Range slider, std::string draw,
                    std::string help) {
    Param param =
        plainRange(std::move(name), std::move(initial), slider, std::move(draw), std::move(help));
    param.limits = {1e-9, unbounded};
    return param;
}

Param interpolation(const std::vector<std::string>& modes) {
    Param param = oneOfTexts("interpolation", modes,
                             "How the image is resampled. Masks take the nearest pixel.");
    param.constants = "InterpolationMode.";
    param.isOtherForm = [](const Value& value) {
        return value.isInteger() && value.integer() >= 0 &&
               value.integer() < std::ssize(pillowModes);
    };
    return param;
}

Param fill(const Value& initial) {
    return {.name = "fill",
            .kind = Kind::Numbers,
            .initial = initial,
            .nullable = true,
            .slider = {0, 255},
            .whenSet = initial.isNull() ? Value(0) : Value(),
            .isOtherForm = isFillByKind,
            .help = "The value of the border, in masks too: one number, one per channel, or a map "
                    "such as {Image: [124, 116, 104], Mask: 255}."};
}

Param inPlace() {
    return flag("inplace", false, "Overwrites the input; the result is the same.");
}

op::Interpolation interpolationOf(const Args& args) {
    using enum op::Interpolation;
    const Value& given = args["interpolation"];
    const std::string_view name = given.isText() ? given.text() : pillowModes[given.integer()];
    return name == "nearest"    ? Nearest
           : name == "bilinear" ? Linear
           : name == "bicubic"  ? Cubic
           : name == "lanczos"  ? Lanczos
                                : NearestExact;
}

Value entryFor(const Value& argument, std::string_view kind) {
    return !argument.isMap() ? argument : argument[argument.find(kind) ? kind : "others"];
}

PerChannel imageFill(StageContext& stage) {
    const Value& given = entryFor(stage.args["fill"], "Image");
    const Value::List& list = given.list();
    if (list.size() < 2)
        return everyChannel(given.isNull() ? 0 : (given.isList() ? list[0] : given).number());
    if (std::ssize(list) != stage.image().channels)
        stage.fail("wrong-channels", fmt("“fill” has {} numbers for {}, so the library raises.",
                                         list.size(), counted(stage.image().channels, "channel")));
    PerChannel values{};
    std::ranges::transform(list, values.begin(), &Value::number);
    return values;
}

PerChannel maskFill(StageContext& stage) {
    const Value& given = entryFor(stage.args["fill"], "Mask");
    if (given.isList())
        refuseLabels(stage, {Target::Mask}, "with a “fill” for each channel; give it as a map");
    return everyChannel(given.isNumber() ? given.number() : 0);
}

double drawFrom(StageContext& stage, std::string_view draw, Range range, int attempt) {
    return static_cast<float>(stage.draws.uniform(draw, range, attempt));
}

op::Crop placeAtRandom(StageContext& stage, int width, int height) {
    const int y = stage.draws.integer("top", 0, stage.image().height - height);
    return {stage.draws.integer("left", 0, stage.image().width - width), y, width, height};
}

void refuseLabels(StageContext& stage, const std::vector<Target>& labels, std::string_view when) {
    for (const Target label : labels)
        if (stage.surelyPasses(label))
            stage.fail(
                "unsupported-labels",
                fmt("Training passes {}, on which the library raises {}.", nameOf(label), when));
    const auto present = std::ranges::find_if(
        labels, [&](Target label) { return stage.mayPass(label) && isInSample(stage, label); });
    if (present != labels.end())
        stage.report(
            Severity::Note, "unsupported-labels",
            fmt("If training passes the {}, the library raises {}.", nameOf(*present), when));
}

} // namespace auglens::torchvision
