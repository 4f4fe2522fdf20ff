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

    stage.apply(op::Filter{gaussianWeights(reach, sigma)});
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

} // namespace

std::vector<Transform> blurs() {
    return {blur(), medianBlur(), gaussianBlur()};
}

} // namespace auglens::albumentations
