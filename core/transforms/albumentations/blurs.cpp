#include "core/support/text.h"
#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"
#include "core/transforms/value_ranges.h"

#include <cmath>

#include <algorithm>

namespace auglens::albumentations {
namespace {

Transform blur() {
    return {{.type = "albumentations.Blur",
             .family = "Blur and noise",
             .summary = "Averages a square window.",
             .params = {blurLimit(), probability(0.5)}},
            [](StageContext& stage) { stage.apply(op::BoxBlur{drawKernel(stage)}); }};
}

Transform medianBlur() {
    return {{.type = "albumentations.MedianBlur",
             .family = "Blur and noise",
             .summary = "Takes the median of a square window, which keeps edges.",
             .params = {blurLimit(), probability(0.5)}},
            [](StageContext& stage) { applyInBytes(stage, {op::Median{drawKernel(stage)}}); }};
}

void planGaussianBlur(StageContext& stage) {
    const double sigma = stage.draws.uniform("sigma", stage.args.range("sigma_limit"));
    const Range sizes = stage.args.range("blur_limit");
    const int drawn =
        stage.draws.integer("kernel", static_cast<int>(sizes.low), static_cast<int>(sizes.high));
    const int reach = drawn > 0 ? drawn / 2 : rounded(std::trunc(sigma * 3.5));
    if (reach > op::maxKernel / 2)
        throw std::length_error(
            fmt("the kernel's radius is {}, past the limit of {}", reach, op::maxKernel / 2));
    expectUnitFloats(stage);

    op::Filter filter;
    double sum = 0;
    for (int offset = -reach; offset <= reach; ++offset)
        sum += filter.weights.emplace_back(
            offset == 0 ? 1 : std::exp(-0.5 * std::pow(offset / sigma, 2)));
    for (float& weight : filter.weights)
        weight = static_cast<float>(weight / sum);
    stage.apply(filter);
    clipFloats(stage);
}

Transform gaussianBlur() {
    const auto fromZero = [](double most) { return Range{0, most}; };
    return {
        {.type = "albumentations.GaussianBlur",
         .family = "Blur and noise",
         .summary = "Blurs with a Gaussian kernel.",
         .params = {{.name = "blur_limit",
                     .kind = Kind::Range,
                     .initial = 0,
                     .whole = true,
                     .limits = {0, unbounded},
                     .slider = {0, 31},
                     .unit = "px",
                     .fromScalar = fromZero,
                     .scalarLimits = {0, unbounded},
                     .reversed = Param::Reversed::Sorted,
                     .draws = {"kernel"},
                     .help = "The side of the kernel, rounded up to odd; 0 follows from sigma."},
                    {.name = "sigma_limit",
                     .kind = Kind::Range,
                     .initial = pairOf(0.5, 3.0),
                     .limits = {0, unbounded},
                     .slider = {0.1, 10},
                     .unit = "px",
                     .fromScalar = fromZero,
                     .scalarLimits = {0, unbounded},
                     .reversed = Param::Reversed::Sorted,
                     .draws = {"sigma"},
                     .help = "The kernel's deviation."},
                    probability(0.5)}},
        planGaussianBlur,
        [](const Args& args) -> std::vector<Problem> {
            if (args.range("sigma_limit").high > 0)
                return {};
            return {{Severity::Error, "invalid-argument",
                     "“sigma_limit” must reach above 0: the library divides by it, which destroys "
                     "the picture."}};
        }};
}

void planGaussNoise(StageContext& stage) {
    const ImageInfo& image = stage.image();
    const double white = fullScale(image.dtype);
    const double deviation = stage.draws.uniform("std", stage.args.range("std_range"));
    const double mean = stage.draws.uniform("mean", stage.args.range("mean_range"));
    const auto key = static_cast<std::uint64_t>(stage.draws.integer("pattern", 0, 99'999'999));
    const auto coarse = [&](int side) {
        return std::max(1, static_cast<int>(side * stage.args.number("noise_scale_factor")));
    };
    expectUnitFloats(stage);
    stage.apply(op::Noise{keyWith(0, key), static_cast<float>(mean * white),
                          static_cast<float>(deviation * white), coarse(image.width),
                          coarse(image.height),
                          stage.args.flag("per_channel") ? image.channels : 1});
}

Transform gaussNoise() {
    return {{.type = "albumentations.GaussNoise",
             .family = "Blur and noise",
             .summary = "Adds normally distributed noise.",
             .params = {{.name = "std_range",
                         .kind = Kind::Range,
                         .initial = pairOf(0.2, 0.44),
                         .limits = {0, 1},
                         .draws = {"std"},
                         .help = "The noise's deviation, as a share of white."},
                        {.name = "mean_range",
                         .kind = Kind::Range,
                         .initial = pairOf(0.0, 0.0),
                         .limits = {-1, 1},
                         .slider = {-1, 1},
                         .draws = {"mean"},
                         .help = "The noise's mean, as a share of white."},
                        flag("per_channel", true, "Gives each channel noise of its own."),
                        {.name = "noise_scale_factor",
                         .initial = 1,
                         .limits = {1e-9, 1},
                         .slider = {0.02, 1},
                         .help = "Below 1, the noise is made on a coarser grid and stretched."},
                        probability(0.5)},
             .draws = {"pattern"}},
            planGaussNoise};
}

} // namespace

std::vector<Transform> blurs() {
    return {blur(), medianBlur(), gaussianBlur(), gaussNoise()};
}

} // namespace auglens::albumentations
