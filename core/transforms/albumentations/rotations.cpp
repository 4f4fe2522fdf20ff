#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"
#include "core/transforms/albumentations/warps.h"

#include <algorithm>
#include <cmath>

namespace auglens::albumentations {
namespace {

using op::Affine;

Param angle(std::string name, double reach) {
    Param param = symmetricRange(std::move(name), {-reach, reach}, {-180, 180}, "angle",
                                 "The turn, anticlockwise.");
    param.unit = "°";
    return param;
}

/// The largest upright rectangle inside the turned image.
op::Crop innerRectangle(double width, double height, const Affine& rotation) {
    const double sine = std::abs(rotation.xy);
    const double cosine = std::abs(rotation.xx);
    const auto [shorter, longer] = std::minmax(width, height);
    double across = (width * cosine - height * sine) / (cosine * cosine - sine * sine);
    double down = (height * cosine - width * sine) / (cosine * cosine - sine * sine);
    if (shorter <= 2 * sine * cosine * longer ||
        std::abs(sine - cosine) < 1e-10) { // two corners touch the long sides
        across = shorter / 2 / (width >= height ? sine : cosine);
        down = shorter / 2 / (width >= height ? cosine : sine);
    }
    const auto edge = [](double length, double reach) {
        return static_cast<int>(std::clamp(length / 2 + reach / 2, 0.0, length));
    };
    return {edge(width, -across), edge(height, -down), edge(width, across) - edge(width, -across),
            edge(height, down) - edge(height, -down)};
}

Transform rotate() {
    return {{.type = "albumentations.Rotate",
             .family = "Geometry",
             .summary = "Turns about the centre.",
             .params = {angle("limit", 90), interpolation(Resampler::Warp), borderMode(),
                        rotateMethod(),
                        flag("crop_border", false,
                             "Crops to the largest rectangle that has no border."),
                        maskInterpolation(Resampler::Warp), fill(), fillMask(), probability(0.5)},
             .touches = allTargets()},
            [](StageContext& stage) {
                const Affine rotation =
                    rotationBy(stage.draws.uniform("angle", stage.args.range("limit")));
                warpCentred(stage, rotation);
                if (stage.args.flag("crop_border"))
                    stage.move(innerRectangle(stage.image().width, stage.image().height, rotation));
            }};
}

Transform safeRotate() {
    return {{.type = "albumentations.SafeRotate",
             .family = "Geometry",
             .summary = "Turns, and squeezes the whole image back into its frame.",
             .params = {angle("limit", 90), interpolation(Resampler::Warp), borderMode(),
                        rotateMethod(), maskInterpolation(Resampler::Warp), fill(), fillMask(),
                        probability(0.5)},
             .touches = allTargets()},
            [](StageContext& stage) {
                const Affine rotation =
                    rotationBy(stage.draws.uniform("angle", stage.args.range("limit")));
                const double width = stage.image().width;
                const double height = stage.image().height;
                const double across =
                    std::trunc(height * std::abs(rotation.xy) + width * std::abs(rotation.xx));
                const double down =
                    std::trunc(height * std::abs(rotation.xx) + width * std::abs(rotation.xy));
                warpAbout(stage, [&](double x, double y) {
                    return Affine::scale(width / across, height / down) *
                           Affine::shift(across / 2, down / 2) * rotation * Affine::shift(-x, -y);
                });
            }};
}

void planShiftScaleRotate(StageContext& stage) {
    const auto shift = [&](const char* own, const char* draw, int length) {
        return std::trunc(
            length * stage.draws.uniform(
                         draw, stage.args.range(stage.args[own].isNull() ? "shift_limit" : own)));
    };
    const double x = shift("shift_limit_x", "shift_x", stage.image().width);
    const double y = shift("shift_limit_y", "shift_y", stage.image().height);
    for (const int axis : {0, 1})
        stage.draws.quantile("shear", axis); // the library draws it, from 0 to 0
    const double scaleX = 1 + stage.draws.uniform("scale_x", stage.args.range("scale_limit"));
    const double scaleY = 1 + stage.draws.uniform("scale_y", stage.args.range("scale_limit"));
    warpCentred(stage,
                Affine::shift(x, y) *
                    rotationBy(stage.draws.uniform("angle", stage.args.range("rotate_limit"))) *
                    Affine::scale(scaleX, scaleY));
}

Transform shiftScaleRotate() {
    Param shift = symmetricRange("shift_limit", {-0.0625, 0.0625}, {-0.5, 0.5}, "shift_x",
                                 "The shift, as a share of the image's side.");
    shift.limits = shift.scalarLimits = {-1, 1};
    const auto along = [&](const std::string& axis) {
        Param own = shift;
        own.name += '_' + axis;
        own.whenSet = std::exchange(own.initial, {});
        own.nullable = true;
        own.draws = {"shift_" + axis};
        own.help = "Takes the place of shift_limit on this axis.";
        return own;
    };
    shift.draws = {"shift_x", "shift_y"};
    Param scale = symmetricRange("scale_limit", {-0.1, 0.1}, {-0.9, 1}, "scale_x",
                                 "The zoom is 1 plus this; each axis is drawn by itself.");
    scale.limits = {-1, unbounded};
    scale.scalarLimits = {-1, 1};
    scale.draws.emplace_back("scale_y");
    return {{.type = "albumentations.ShiftScaleRotate",
             .family = "Geometry",
             .summary = "Shifts, scales and turns in one warp.",
             .params = {shift, scale, angle("rotate_limit", 45), interpolation(Resampler::Warp),
                        borderMode(), along("x"), along("y"), rotateMethod(),
                        maskInterpolation(Resampler::Warp), fill(), fillMask(), probability(0.5)},
             .touches = allTargets()},
            planShiftScaleRotate};
}

} // namespace

std::vector<Transform> rotations() {
    return {rotate(), safeRotate(), shiftScaleRotate()};
}

} // namespace auglens::albumentations
