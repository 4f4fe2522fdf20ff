// Four classes of nearly one name, which each do something else; mmpose 0.x's is with that version.

#include "core/transforms/openmmlab/adjustments.h"
#include "core/transforms/openmmlab/common.h"
#include "core/transforms/openmmlab/families.h"

#include <algorithm>
#include <cmath>

namespace auglens::openmmlab {
namespace {

bool heads(StageContext& stage, const std::string& name) {
    return stage.draws.isMade(name, stage.draws.quantile(name + "?") >= 0.5);
}

/// The library draws it in any case.
template <class Draw>
std::optional<double> ifMade(StageContext& stage, bool isMade, std::string_view name,
                             const Draw& draw) {
    if (isMade)
        return draw();
    stage.draws.quantile(name);
    return std::nullopt;
}

double drawFactor(StageContext& stage, const std::string& name) {
    return stage.draws.uniform(name, stage.args.range(name + "_range"));
}

int drawHueSteps(StageContext& stage) {
    const int most = rounded(stage.args.number("hue_delta"));
    if (most == 0)
        stage.fail("invalid-argument", "With “hue_delta” 0, the library draws from an empty range "
                                       "and raises. Use at least 1.");
    return stage.draws.integer("hue", -most, most - 1);
}

op::Table scaledBy(double factor) {
    return tablesOf(
               [&](int level) { return static_cast<float>(level) * static_cast<float>(factor); })
        .each[0];
}

op::Table turnedBy(int steps, int wrap) {
    return tablesOf([&](int hue) { return ((hue + steps) % wrap + wrap) % wrap % 180; }).each[0];
}

void adjust(StageContext& stage, double gain, double offset) {
    stage.apply(op::Linear::adjust(DType::UInt8, gain, offset));
}

void shuffle(StageContext& stage, bool swaps) {
    if (swaps)
        stage.apply(op::Channels{stage.draws.permutation("channels", 3)});
}

void planForSegmentation(StageContext& stage) {
    requireBytes(stage);
    const auto maybeContrast = [&] {
        if (heads(stage, "contrast"))
            adjust(stage, drawFactor(stage, "contrast"), 0);
    };
    if (heads(stage, "brightness"))
        adjust(stage, 1, drawWithin(stage, "brightness", "brightness_delta"));
    const bool contrastFirst = stage.draws.coin("contrast_first");
    if (contrastFirst)
        maybeContrast();
    if (heads(stage, "saturation"))
        stage.apply(op::HsvTables{.order = ColorOrder::Bgr,
                                  .saturation = scaledBy(drawFactor(stage, "saturation"))});
    if (heads(stage, "hue"))
        stage.apply(
            op::HsvTables{.order = ColorOrder::Bgr, .hue = turnedBy(drawHueSteps(stage), 180)});
    if (!contrastFirst)
        maybeContrast();
}

void planForPose(StageContext& stage) {
    requireBytes(stage);
    const bool contrastFirst = stage.draws.coin("contrast_first");
    const bool brightens = heads(stage, "brightness");
    const bool contrasts = heads(stage, "contrast");
    const int cases = static_cast<int>(stage.draws.quantile("hsv?") * 4);
    const bool swaps = heads(stage, "channels");
    const auto offset = ifMade(stage, brightens, "brightness",
                               [&] { return drawWithin(stage, "brightness", "brightness_delta"); });
    const auto gain =
        ifMade(stage, contrasts, "contrast", [&] { return drawFactor(stage, "contrast"); });
    const auto saturation = ifMade(stage, stage.draws.isMade("saturation", (cases & 1) != 0),
                                   "saturation", [&] { return drawFactor(stage, "saturation"); });
    const auto hue = ifMade(stage, stage.draws.isMade("hue", (cases & 2) != 0), "hue",
                            [&] { return drawHueSteps(stage); });
    if (offset)
        adjust(stage, 1, *offset);
    if (gain && contrastFirst)
        adjust(stage, *gain, 0);
    if (saturation || hue)
        stage.apply(op::HsvTables{ColorOrder::Bgr, turnedBy(static_cast<int>(hue.value_or(0)), 256),
                                  scaledBy(saturation.value_or(1))});
    if (gain && contrastFirst)
        adjust(stage, *gain, 0);
    shuffle(stage, swaps);
}

void planForDetection(StageContext& stage) {
    requireRgb(stage);
    const bool contrastFirst = stage.draws.coin("contrast_first");
    const std::array made{heads(stage, "brightness"), heads(stage, "contrast"),
                          heads(stage, "saturation"), heads(stage, "hue"),
                          heads(stage, "channels")};
    const auto offset = ifMade(stage, made[0], "brightness",
                               [&] { return drawWithin(stage, "brightness", "brightness_delta"); });
    const auto gain =
        ifMade(stage, made[1], "contrast", [&] { return drawFactor(stage, "contrast"); });
    const auto saturation =
        ifMade(stage, made[2], "saturation", [&] { return drawFactor(stage, "saturation"); });
    const auto hue =
        ifMade(stage, made[3], "hue", [&] { return drawWithin(stage, "hue", "hue_delta"); });
    const op::Linear contrast{.multiply = everyChannel(gain.value_or(1)),
                              .effect = op::Effect::Content};
    stage.apply(op::Linear{.add = everyChannel(offset.value_or(0)), .effect = op::Effect::Content});
    if (contrastFirst)
        stage.apply(contrast);
    applyAsRgb(stage, op::HueTurn{static_cast<float>(hue.value_or(0)),
                                  static_cast<float>(saturation.value_or(1))});
    if (!contrastFirst)
        stage.apply(contrast);
    shuffle(stage, made[4]);
}

void planYoloxHsv(StageContext& stage) {
    requireBytes(stage);
    const std::array<std::string, 3> names{"hue", "saturation", "value"};
    std::array<int, 3> steps{};
    std::ranges::transform(names, steps.begin(), [&](const std::string& name) {
        return static_cast<int>(drawWithin(stage, name, name + "_delta"));
    });
    for (std::size_t part = 0; part < names.size(); ++part)
        steps[part] *= heads(stage, names[part]) ? 1 : 0;
    const auto shiftedBy = [](int shift) {
        return tablesOf([&](int level) { return level + shift; }).each[0];
    };
    stage.apply(op::HsvTables{ColorOrder::Bgr, turnedBy(steps[0], 180), shiftedBy(steps[1]),
                              shiftedBy(steps[2])});
}

Transform distortion(std::string type, std::string summary, void (*plan)(StageContext&),
                     std::string hueHelp) {
    return defined(std::move(type), "Colour", std::move(summary),
                   {delta("brightness_delta", 32, 128, {"brightness"},
                          "The largest offset, in levels out of 255."),
                    openRange("contrast_range", pairOf(0.5, 1.5), {0, 3}, "contrast",
                              "Multiplies the values."),
                    openRange("saturation_range", pairOf(0.5, 1.5), {0, 3}, "saturation",
                              "Multiplies the saturation."),
                    delta("hue_delta", 18, 90, {"hue"}, std::move(hueHelp))},
                   plan, {"contrast_first", "channels"});
}

} // namespace

std::vector<Transform> photometric() {
    const char* inSteps = "The largest turn of the hue, in steps of 2°.";
    Transform forPose =
        distortion("mmpose.PhotometricDistortion",
                   "Changes brightness, contrast, saturation and hue, and shuffles the channels.",
                   planForPose, inSteps);
    forPose.review = [](const Args&) -> std::vector<Problem> {
        return {{Severity::Warning, "doubled-contrast",
                 "mmpose 1.x applies the contrast twice in a quarter of the samples, and otherwise "
                 "never. The preview does the same."},
                {Severity::Warning, "unwrapped-hue",
                 "mmpose 1.x wraps a negative hue at 256 instead of 180, so red turns green. The "
                 "preview does the same."}};
    };
    Transform forSegmentation =
        distortion("mmseg.PhotoMetricDistortion",
                   "Changes brightness, contrast, saturation and hue, each half of the time.",
                   planForSegmentation, inSteps);
    forPose.schema.params.back().whole = forSegmentation.schema.params.back().whole = true;
    const Transform yolox =
        defined("mmdet.YOLOXHSVRandomAug", "Colour",
                "Adds to the hue, saturation and value, each half of the time.",
                {delta("hue_delta", 5, 90, {"hue"}, inSteps),
                 delta("saturation_delta", 30, 128, {"saturation"}, "In levels out of 255."),
                 delta("value_delta", 30, 128, {"value"}, "In levels out of 255.")},
                planYoloxHsv);
    return {forPose, forSegmentation,
            distortion("mmdet.PhotoMetricDistortion",
                       "Changes brightness, contrast, saturation and hue in floats that are never "
                       "clipped, and shuffles the channels.",
                       planForDetection, "The largest turn of the hue, in degrees."),
            yolox, renamed(yolox, "mmpose.YOLOXHSVRandomAug")};
}

} // namespace auglens::openmmlab
