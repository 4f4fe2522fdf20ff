#include "core/ops/measure.h"
#include "core/support/text.h"
#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"
#include "core/transforms/value_ranges.h"

#include <algorithm>
#include <cmath>

namespace auglens::albumentations {
namespace {

using Rule = op::Measured::Rule;

void planBrightnessContrast(StageContext& stage) {
    double gain = 1 + stage.draws.uniform("contrast", stage.args.range("contrast_limit"));
    const double share = stage.draws.uniform("brightness", stage.args.range("brightness_limit"));
    const bool safe = stage.args.flag("ensure_safe_range");
    const DType dtype = stage.image().dtype;
    expectUnitFloats(stage);
    if (!stage.args.flag("brightness_by_max")) {
        stage.apply(op::Measured{.rule = safe ? Rule::SafeOffsetByMean : Rule::OffsetByMean,
                                 .gain = gain,
                                 .share = share});
        return;
    }
    double offset = share * fullScale(dtype);
    if (safe)
        keepInRange(gain, offset, fullScale(dtype));
    stage.apply(op::Linear::adjust(dtype, gain, offset));
}

Transform randomBrightnessContrast() {
    return {{.type = "albumentations.RandomBrightnessContrast",
             .family = "Colour",
             .summary = "Multiplies the values and adds an offset.",
             .params = {symmetricRange("brightness_limit", {-0.2, 0.2}, {-1, 1}, "brightness",
                                       "The offset, as a share of white or of the image's mean."),
                        symmetricRange("contrast_limit", {-0.2, 0.2}, {-1, 1}, "contrast",
                                       "The values are multiplied by 1 plus this."),
                        flag("brightness_by_max", true,
                             "Measures the offset against white instead of the image's mean."),
                        flag("ensure_safe_range", false,
                             "Weakens the change until nothing clips. The image is then never "
                             "darkened by the offset."),
                        probability(0.5)}},
            planBrightnessContrast};
}

Transform channelShuffle() {
    return {{.type = "albumentations.ChannelShuffle",
             .family = "Colour",
             .summary = "Puts the channels in a random order.",
             .params = {probability(0.5)},
             .draws = {"order"}},
            [](StageContext& stage) {
                if (stage.image().channels > 1)
                    stage.apply(
                        op::Channels{stage.draws.permutation("order", stage.image().channels)});
            }};
}

op::Table hueTable(double shift) {
    op::Table table;
    for (int hue = 0; hue < 256; ++hue) {
        const double turned = std::fmod(hue + shift, 180);
        table[hue] = static_cast<std::uint8_t>(turned < 0 ? turned + 180 : turned);
    }
    return table;
}

op::Table shiftTable(double shift) {
    op::Table table;
    for (int level = 0; level < 256; ++level)
        table[level] = static_cast<std::uint8_t>(std::clamp(level + std::trunc(shift), 0.0, 255.0));
    return table;
}

void planHueSaturationValue(StageContext& stage) {
    const double hue = stage.draws.uniform("hue", stage.args.range("hue_shift_limit"));
    const double saturation =
        stage.draws.uniform("saturation", stage.args.range("sat_shift_limit"));
    const double value = stage.draws.uniform("value", stage.args.range("val_shift_limit"));
    requireGreyOrRgb(stage);
    op::HsvTables tables{
        .hue = hueTable(hue), .saturation = shiftTable(saturation), .value = shiftTable(value)};
    tables.saturation[0] = 0; // grey stays grey
    if (hue == 0 && saturation == 0 && value == 0)
        applyInBytes(stage, {});
    else if (stage.image().channels == 3)
        applyInBytes(stage, {tables});
    else
        applyInBytes(stage, {op::Channels{{0, 0, 0}}, tables, op::Channels{{0}},
                             op::Relayout{stage.image().layout}});
}

Transform hueSaturationValue() {
    return {{.type = "albumentations.HueSaturationValue",
             .family = "Colour",
             .summary = "Adds to the hue, saturation and value.",
             .params = {symmetricRange("hue_shift_limit", {-20, 20}, {-90, 90}, "hue",
                                       "The turn of the hue, in steps of 2°."),
                        symmetricRange("sat_shift_limit", {-30, 30}, {-128, 128}, "saturation",
                                       "In levels out of 255; grey stays grey."),
                        symmetricRange("val_shift_limit", {-20, 20}, {-128, 128}, "value",
                                       "In levels out of 255."),
                        probability(0.5)}},
            planHueSaturationValue};
}

void turnHue(StageContext& stage, double turns) {
    if (stage.image().dtype != DType::UInt8) {
        stage.apply(op::HueTurn{static_cast<float>(turns * 360)});
        return;
    }
    stage.apply(op::HsvTables{.hue = hueTable(180 * turns)});
}

void planColorJitter(StageContext& stage) {
    const auto draw = [&](std::string_view name) {
        return stage.draws.uniform(name, stage.args.range(name));
    };
    const double brightness = draw("brightness");
    const double contrast = draw("contrast");
    const double saturation = draw("saturation");
    const double hue = draw("hue");
    const std::vector<int> order = stage.draws.permutation("order", 4);

    const DType dtype = stage.image().dtype;
    const int channels = stage.image().channels;
    requireGreyOrRgb(stage);
    expectUnitFloats(stage);
    for (const int step : order) {
        if (step == 0 && brightness != 1)
            stage.apply(op::Linear::adjust(dtype, brightness, 0));
        if (step == 1 && contrast != 1)
            stage.apply(op::Measured{.rule = Rule::ContrastAboutGrey, .gain = contrast});
        if (step == 2 && saturation != 1 && channels == 3)
            stage.apply(op::GreyBlend{saturation});
        // The saturation step clips floats even when it changes nothing else.
        if (step == 2)
            clipFloats(stage);
        if (step == 3 && hue != 0 && channels == 3)
            turnHue(stage, hue);
    }
}

Param jitterFactor(const std::string& name, std::string help) {
    return {.name = name,
            .kind = Kind::Range,
            .initial = pairOf(0.8, 1.2),
            .limits = {0, unbounded},
            .slider = {0, 2},
            .unit = "×",
            .fromScalar = [](double reach) { return Range{std::max(0.0, 1 - reach), 1 + reach}; },
            .scalarLimits = {0, unbounded},
            .draws = {name},
            .help = std::move(help) + " A single number n means 1 − n to 1 + n."};
}

Transform colorJitter() {
    return {{.type = "albumentations.ColorJitter",
             .family = "Colour",
             .summary = "Changes brightness, contrast, saturation and hue, in a random order.",
             .params = {jitterFactor("brightness", "Multiplies the values."),
                        jitterFactor("contrast", "Multiplies the distance from the mean grey."),
                        jitterFactor("saturation", "Multiplies the distance from a pixel's grey."),
                        {.name = "hue",
                         .kind = Kind::Range,
                         .initial = pairOf(-0.5, 0.5),
                         .limits = {-0.5, 0.5},
                         .slider = {-0.5, 0.5},
                         .fromScalar = [](double reach) { return Range{-reach, reach}; },
                         .scalarLimits = {0, unbounded},
                         .draws = {"hue"},
                         .help = "Turns the hue by this share of the colour wheel."},
                        probability(0.5)},
             .draws = {"order"}},
            planColorJitter};
}

} // namespace

std::vector<Transform> color() {
    return {randomBrightnessContrast(), colorJitter(), hueSaturationValue(), channelShuffle(),
            planckianJitter()};
}

} // namespace auglens::albumentations
