#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"
#include "core/transforms/value_ranges.h"

#include <algorithm>
#include <cmath>

namespace auglens::albumentations {
namespace {

constexpr int neutral = 6000;
constexpr int hottest = 15000;
constexpr int kelvinStep = 500;
constexpr double warmShare = 0.4;

/// A light's red and blue against its green, at each step from the coldest to the hottest.
struct Light {
    int coldest;
    std::vector<double> red;
    std::vector<double> blue;
};

const Light& lightOf(const Args& args) {
    static const Light blackBody{
        3000,
        {1.67362, 1.48102, 1.35384, 1.26161, 1.19070, 1.13348, 1.08617, 1.04605, 1.01147,
         0.98099, 0.95429, 0.93023, 0.90856, 0.88906, 0.87127, 0.85518, 0.84017, 0.82625,
         0.81336, 0.80155, 0.79055, 0.78024, 0.77035, 0.76150, 0.75285},
        {0.00323, 0.39260, 0.57479, 0.70765, 0.81329, 0.90077, 0.97469, 1.03866, 1.09396,
         1.14233, 1.18521, 1.22330, 1.25731, 1.28790, 1.31550, 1.34057, 1.36327, 1.38402,
         1.40292, 1.42032, 1.43673, 1.45134, 1.46509, 1.47787, 1.49001}};
    static const Light daylight{
        4000,
        {1.31848, 1.22065, 1.14642, 1.08727, 1.03874, 0.99721, 0.96176, 0.93009,
         0.90213, 0.87715, 0.85432, 0.83344, 0.81421, 0.79665, 0.78037, 0.76494,
         0.75079, 0.73744, 0.72494, 0.71307, 0.70206, 0.69146, 0.68171},
        {0.51753, 0.65308, 0.76224, 0.85340, 0.93091, 0.99721, 1.05490, 1.10529,
         1.14957, 1.18895, 1.22383, 1.25483, 1.28293, 1.30852, 1.33157, 1.35227,
         1.37148, 1.38907, 1.40517, 1.42022, 1.43378, 1.44649, 1.45836}};
    return args.text("mode") == "blackbody" ? blackBody : daylight;
}

Range limitsOf(const Args& args) {
    return args["temperature_limit"].isNull() ? Range{1.0 * lightOf(args).coldest, hottest}
                                              : args.range("temperature_limit");
}

double drawTemperature(StageContext& stage) {
    const Range limits = limitsOf(stage.args);
    const bool isWarm = stage.draws.quantile("temperature", 1) < warmShare;
    const Range side = isWarm ? Range{limits.low, neutral} : Range{neutral, limits.high};
    const double quantile = stage.draws.quantile("temperature");
    const double spread = std::abs(normalQuantile(quantile)) / 3;
    const double share = stage.args.text("sampling_method") == "uniform" ? quantile
                         : isWarm                                        ? 1 - spread
                                                                         : spread;
    return stage.draws.number(
        "temperature", std::floor(std::lerp(side.low, side.high, std::clamp(share, 0.0, 1.0))));
}

void planJitter(StageContext& stage) {
    const Light& light = lightOf(stage.args);
    const double kelvin = std::clamp<double>(drawTemperature(stage), light.coldest, hottest);
    requireRgb(stage);
    expectUnitFloats(stage);
    const double place = (kelvin - light.coldest) / kelvinStep;
    const auto gain = [&](const std::vector<double>& table) {
        const std::size_t below = std::min<std::size_t>(place, table.size() - 2);
        return static_cast<float>(std::lerp(table[below], table[below + 1], place - below));
    };
    op::Linear tint = op::Linear::adjust(stage.image().dtype, 1, 0);
    tint.multiply = {gain(light.red), 1, gain(light.blue), 1};
    stage.apply(tint);
}

} // namespace

Transform planckianJitter() {
    Param limit = optional(
        wholeRange("temperature_limit", pairOf(4000, 9000), {3000, hottest}, "temperature",
                   "By default all that the mode has. 40% of the draws are below 6000 K."));
    limit.unit = "K";
    Transform transform = pixelTransform(
        "Colour", "PlanckianJitter", "Tints as a light of another colour temperature would.",
        {oneOfTexts("mode", {"blackbody", "cied"},
                    "A black body from 3000 K, or CIE daylight from 4000 K."),
         limit,
         oneOfTexts("sampling_method", {"uniform", "gaussian"},
                    "“gaussian” favours what is near 6000 K."),
         probability(0.5)},
        planJitter);
    transform.review = [](const Args& args) {
        const Range limits = limitsOf(args);
        return invalidIf(limits.low < lightOf(args).coldest || limits.low > neutral ||
                             limits.high < neutral || limits.high > hottest,
                         "“temperature_limit” must include 6000, and lie between 15000 and the "
                         "mode's lowest: 3000, or 4000 for “cied”.");
    };
    return transform;
}

} // namespace auglens::albumentations
