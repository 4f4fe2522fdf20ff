#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"

#include <algorithm>

namespace auglens::albumentations {
namespace {

Range oddFromThree(Range sizes) {
    const auto odd = [](double size) { return std::max(3, static_cast<int>(size)) | 1; };
    const double high = odd(sizes.high);
    return {std::min<double>(odd(sizes.low), high), high};
}

Param blurLimit() {
    return {.name = "blur_limit",
            .kind = Kind::Range,
            .initial = pairOf(3, 7),
            .whole = true,
            .slider = {3, 31},
            .step = 2,
            .unit = "px",
            .fromScalar = [](double most) { return Range{3, most}; },
            .reversed = Param::Reversed::Kept,
            .adjust = oddFromThree,
            .draws = {"kernel"},
            .help = "The side of the window; odd, and at least 3."};
}

int drawKernel(StageContext& stage) {
    const Range sizes = stage.args.range("blur_limit");
    return stage.draws.integer("kernel", static_cast<int>(sizes.low), static_cast<int>(sizes.high),
                               2);
}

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
            [](StageContext& stage) { applyInBytes(stage, op::Median{drawKernel(stage)}); }};
}

} // namespace

std::vector<Transform> blurs() {
    return {blur(), medianBlur()};
}

} // namespace auglens::albumentations
