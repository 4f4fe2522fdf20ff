#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"
#include "core/transforms/value_ranges.h"

#include <algorithm>
#include <cmath>

namespace auglens::albumentations {
namespace {

Transform noise(std::string name, std::string summary, std::vector<Param> params,
                void (*plan)(StageContext&), std::vector<std::string> draws = {}) {
    params.push_back(probability(0.5));
    draws.emplace_back("pattern");
    return pixelTransform("Blur and noise", std::move(name), std::move(summary), std::move(params),
                          plan, std::move(draws));
}

void planGaussNoise(StageContext& stage) {
    const ImageInfo& image = stage.image();
    const double white = fullScale(image.dtype);
    const double deviation = stage.draws.uniform("std", stage.args.range("std_range"));
    const double mean = stage.draws.uniform("mean", stage.args.range("mean_range"));
    const std::uint64_t key = stage.draws.pattern();
    const auto coarse = [&](int side) {
        return std::max(1, static_cast<int>(side * stage.args.number("noise_scale_factor")));
    };
    expectUnitFloats(stage);
    stage.apply(op::Noise{key, static_cast<float>(mean * white),
                          static_cast<float>(deviation * white), coarse(image.width),
                          coarse(image.height),
                          stage.args.flag("per_channel") ? image.channels : 1});
}

void planIsoNoise(StageContext& stage) {
    const std::uint64_t key = stage.draws.pattern();
    const double shift = stage.draws.uniform("color_shift", stage.args.range("color_shift"));
    const double intensity = stage.draws.uniform("intensity", stage.args.range("intensity"));
    requireRgb(stage);
    applyInFloats(stage, op::SensorNoise{key, static_cast<float>(shift * intensity),
                                         static_cast<float>(std::clamp(intensity, 0.0, 100.0))});
}

void planMultiplicativeNoise(StageContext& stage) {
    const Range factors = stage.args.range("multiplier");
    const bool perChannel = stage.args.flag("per_channel");
    expectUnitFloats(stage);
    if (stage.image().dtype == DType::UInt16 &&
        (stage.image().channels > 1 || stage.args.flag("elementwise")))
        stage.fail("wrong-dtype",
                   "MultiplicativeNoise raises on 16-bit images. Put ToFloat before it.");
    if (stage.args.flag("elementwise")) {
        stage.apply(op::Gain{stage.draws.pattern(), static_cast<float>(factors.low),
                             static_cast<float>(factors.high), perChannel});
        return;
    }
    op::Linear linear = op::Linear::adjust(stage.image().dtype, 1, 0);
    auto channel = linear.multiply.begin();
    for (const double quantile :
         stage.draws.quantiles("factors", perChannel ? stage.image().channels : 1))
        std::fill(channel++, linear.multiply.end(), std::lerp(factors.low, factors.high, quantile));
    stage.apply(linear);
}

void planSaltAndPepper(StageContext& stage) {
    const double share = stage.draws.uniform("amount", stage.args.range("amount"));
    const double salt = stage.draws.uniform("salt", stage.args.range("salt_vs_pepper"));
    stage.apply(op::Scatter{.kind = op::Scatter::Kind::SaltAndPepper,
                            .key = stage.draws.pattern(),
                            .share = share,
                            .salt = salt});
}

} // namespace

std::vector<Transform> noises() {
    const auto open = [](Param param) {
        param.limits.high = unbounded;
        return param;
    };
    const auto share = [](std::string name, Value initial, std::string draw, std::string help) {
        Param param = plainRange(std::move(name), std::move(initial), {0, 1}, std::move(draw),
                                 std::move(help));
        param.reversed = Param::Reversed::Kept;
        return param;
    };
    return {noise("GaussNoise", "Adds normally distributed noise.",
                  {plainRange("std_range", pairOf(0.2, 0.44), {0, 1}, "std",
                              "The noise's deviation, as a share of white."),
                   plainRange("mean_range", pairOf(0.0, 0.0), {-1, 1}, "mean",
                              "The noise's mean, as a share of white."),
                   flag("per_channel", true, "Gives each channel noise of its own."),
                   plainNumber("noise_scale_factor", 1, {1e-9, 1},
                               "Below 1, the noise is made on a coarser grid and stretched.",
                               Range{0.02, 1})},
                  planGaussNoise),
            noise("ISONoise", "Adds the bright grain of a camera's sensor.",
                  {plainRange("color_shift", pairOf(0.01, 0.05), {0, 1}, "color_shift",
                              "The hue's deviation in degrees, times the intensity."),
                   open(plainRange("intensity", pairOf(0.1, 0.5), {0, 1}, "intensity",
                                   "How many grains there are, and how bright."))},
                  planIsoNoise),
            noise("MultiplicativeNoise", "Multiplies the values by random factors.",
                  {open(plainRange("multiplier", pairOf(0.9, 1.1), {0, 2}, "factors",
                                   "The factors' range.")),
                   flag("per_channel", false, "Gives each channel factors of its own."),
                   flag("elementwise", false, "Gives each pixel a factor of its own.")},
                  planMultiplicativeNoise),
            noise("SaltAndPepper", "Turns single pixels white or black.",
                  {share("amount", pairOf(0.01, 0.06), "amount", "The share of the pixels."),
                   share("salt_vs_pepper", pairOf(0.4, 0.6), "salt",
                         "The part of those that turns white.")},
                  planSaltAndPepper)};
}

} // namespace auglens::albumentations
