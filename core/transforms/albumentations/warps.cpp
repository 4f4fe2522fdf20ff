#include "core/transforms/albumentations/warps.h"

#include "core/transforms/albumentations/common.h"

#include <cmath>

namespace auglens::albumentations {
namespace {

using op::Affine;

/// Moves and enlarges the output until the whole image is in it.
void fitOutput(op::Warp& warp) {
    Range xs{unbounded, -unbounded};
    Range ys = xs;
    for (const int cornerX : {0, warp.width}) {
        for (const int cornerY : {0, warp.height}) {
            const auto [x, y] = warp.matrix(cornerX, cornerY);
            xs = {std::min(xs.low, std::floor(x)), std::max(xs.high, std::ceil(x))};
            ys = {std::min(ys.low, std::floor(y)), std::max(ys.high, std::ceil(y))};
        }
    }
    warp.matrix = {Affine::shift(-xs.low, -ys.low) * warp.matrix};
    warp.width = static_cast<int>(std::fmin(xs.high - xs.low + 1, 1e9));
    warp.height = static_cast<int>(std::fmin(ys.high - ys.low + 1, 1e9));
}

/// numpy.allclose against the identity, which is when the library leaves the pixels alone.
bool isIdentity(const Affine& m) {
    return std::max({std::abs(m.xy), std::abs(m.x0), std::abs(m.yx), std::abs(m.y0)}) <= 1e-8 &&
           std::max(std::abs(m.xx - 1), std::abs(m.yy - 1)) <= 1e-8 + 1e-5;
}

} // namespace

Affine rotationBy(double degrees) {
    const double angle = radians(degrees - 360 * std::floor(degrees / 360));
    return {.xx = std::cos(angle),
            .xy = std::sin(angle),
            .yx = -std::sin(angle),
            .yy = std::cos(angle)};
}

Param rotateMethod() {
    return oneOfTexts("rotate_method", {"largest_box", "ellipse"},
                      "Whether a turned box encloses its corners or its ellipse.");
}

void warpAbout(StageContext& stage, const std::function<Affine(double, double)>& about, Fit fit) {
    const int width = stage.image().width;
    const int height = stage.image().height;
    const auto warpWith = [&](double offset) {
        op::Warp warp{{about(width / 2.0 + offset, height / 2.0 + offset)},
                      width,
                      height,
                      stage.args.as<op::Interpolation>("interpolation"),
                      stage.args.as<op::Border>("border_mode"),
                      fillOf(stage, "fill")};
        if (fit == Fit::WholeImage)
            fitOutput(warp);
        return warp;
    };
    const op::Warp warp = warpWith(-0.5);
    if (isIdentity(warp.matrix))
        return;
    op::Warp forMasks = warp;
    forMasks.interpolation = maskInterpolationOf(stage);
    forMasks.fill = fillOf(stage, "fill_mask");
    stage.move(warp, forMasks, [&](Motion& motion) {
        // The library works the boxes' matrix out by itself, which can leave them a pixel off.
        motion.boxes = static_cast<const Affine&>(warpWith(0).matrix);
        if (warp.border == op::Border::Reflect || warp.border == op::Border::Reflect101)
            motion.boxCopies = copiesUnder(motion.boxes, width, height);
        motion.isEllipse = stage.args.text("rotate_method") == "ellipse";
    });
}

void warpCentred(StageContext& stage, const Affine& matrix, Fit fit) {
    warpAbout(
        stage,
        [&](double x, double y) { return Affine::shift(x, y) * matrix * Affine::shift(-x, -y); },
        fit);
}

} // namespace auglens::albumentations
