#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"
#include "core/transforms/albumentations/warps.h"

#include <algorithm>
#include <cmath>

namespace auglens::albumentations {
namespace {

using op::Affine;

Affine drawTranslation(StageContext& stage) {
    const auto along = [&](Axis axis, int length) -> double {
        const bool isX = axis == Axis::X;
        if (!stage.args["translate_percent"].isNull())
            return std::trunc(
                length * stage.draws.uniform(isX ? "translate_percent_x" : "translate_percent_y",
                                             stage.args.range("translate_percent", axis)));
        if (stage.args["translate_px"].isNull())
            return 0;
        const Range pixels = stage.args.range("translate_px", axis);
        return stage.draws.integer(isX ? "translate_px_x" : "translate_px_y",
                                   static_cast<int>(pixels.low), static_cast<int>(pixels.high));
    };
    const double x = along(Axis::X, stage.image().width);
    return Affine::shift(x, along(Axis::Y, stage.image().height));
}

Affine drawShear(StageContext& stage) {
    const double x = stage.draws.uniform("shear_x", stage.args.range("shear", Axis::X));
    const double y = stage.draws.uniform("shear_y", stage.args.range("shear", Axis::Y));
    return {.xy = std::tan(radians(-x)), .yx = std::tan(radians(-y))};
}

Affine drawScale(StageContext& stage) {
    const auto along = [&](std::string_view name, Axis axis) {
        Range range = stage.args.range("scale", axis);
        if (stage.args.flag("balanced_scale")) {
            if (range == Range{1, 1})
                return 1.0;
            const bool both = range.low < 1 && range.high > 1;
            const bool shrinks = both ? stage.draws.quantile(name, 1) < 0.5 : range.low < 1;
            (shrinks ? range.high : range.low) = 1;
        }
        return stage.draws.uniform(name, range);
    };
    const double x = along("scale_x", Axis::X);
    const double y = along("scale_y", Axis::Y);
    if (!stage.args.flag("keep_ratio"))
        return Affine::scale(x, y);
    stage.draws.record("scale_y", x);
    return Affine::scale(x, x);
}

void planAffine(StageContext& stage) {
    const Affine translation = drawTranslation(stage);
    const Affine shear = drawShear(stage);
    const Affine scale = drawScale(stage);
    const Affine rotation = rotationBy(stage.draws.uniform("rotate", stage.args.range("rotate")));
    warpCentred(stage, translation * shear * rotation * scale,
                stage.args.flag("fit_output") ? Fit::WholeImage : Fit::SameSize);
}

/// In Affine a single number is that exact value, not a limit on both sides.
Param affineRange(const std::string& name, Value initial, Range slider, std::string unit,
                  std::string help) {
    return {.name = name,
            .kind = Kind::Range,
            .initial = std::move(initial),
            .slider = slider,
            .unit = std::move(unit),
            .fromScalar = [](double value) { return Range{value, value}; },
            .reversed = Param::Reversed::Sorted,
            .draws = {name},
            .help = std::move(help) + " A single number means exactly that value."};
}

Param withAxes(Param param, double missingAxis) {
    param.missingAxis = missingAxis;
    param.draws = {param.name + "_x", param.name + "_y"};
    return param;
}

Param translation(const std::string& name, std::string other, double reach, std::string unit,
                  std::string help) {
    Param param =
        withAxes(affineRange(name, Value(), {-reach, reach}, std::move(unit), std::move(help)), 0);
    param.nullable = true;
    param.limits = param.scalarLimits = {-1e8, 1e8};
    param.whenSet = pairOf(-reach / 5, reach / 5);
    param.excludes = std::move(other);
    return param;
}

Transform affine() {
    return {
        {.type = "albumentations.Affine",
         .family = "Geometry",
         .summary = "Scales, rotates, shears and shifts in one warp.",
         .params = {withAxes(affineRange("scale", pairOf(1.0, 1.0), {0.1, 3}, "×",
                                         "The zoom; each axis is drawn by itself."),
                             1),
                    translation("translate_percent", "translate_px", 0.5, "",
                                "The shift, as a share of the image's side."),
                    translation("translate_px", "translate_percent", 200, "px",
                                "The shift, in whole pixels."),
                    affineRange("rotate", 0.0, {-180, 180}, "°", "The turn, anticlockwise."),
                    // The library shears an axis that a map leaves out by 1 degree, not 0.
                    withAxes(affineRange("shear", pairOf(0.0, 0.0), {-45, 45}, "°", "The slant."),
                             1),
                    interpolation(Resampler::Warp), maskInterpolation(Resampler::Warp),
                    flag("fit_output", false, "Sizes the result to hold the whole image."),
                    flag("keep_ratio", false, "Uses one scale for both axes."), rotateMethod(),
                    flag("balanced_scale", false, "Zooms in and out equally often."), borderMode(),
                    fill(), fillMask(), probability(0.5)},
         .touches = allTargets()},
        planAffine,
        [](const Args& args) -> std::vector<Problem> {
            if (!args.flag("keep_ratio") ||
                args.range("scale", Axis::X) == args.range("scale", Axis::Y))
                return {};
            return {{Severity::Error, "invalid-argument",
                     "With “keep_ratio”, “scale” must be the same for x and y."}};
        }};
}

} // namespace

std::vector<Transform> geometry() {
    return {affine()};
}

} // namespace auglens::albumentations
