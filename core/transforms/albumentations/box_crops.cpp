// Crops that keep all of the boxes.

#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"

#include <algorithm>
#include <cmath>

namespace auglens::albumentations {
namespace {

/// The box around all boxes, shrunk by the erosion; unset if nothing must be kept.
std::optional<Box> areaToKeep(const StageContext& stage, double erosion) {
    std::vector<Point> corners;
    for (const Object& object : listIn(stage.objects()))
        if (!object.isBoxLost)
            corners.append_range(std::array{Point{object.box.x1, object.box.y1},
                                            Point{object.box.x2, object.box.y2}});
    if (corners.empty() || erosion == 1)
        return std::nullopt;
    const Box all = Box::around(corners);
    const double share = corners.size() == 2 ? 0 : erosion / 2; // the library erodes no single box
    return Box{all.x1 + all.width() * share, all.y1 + all.height() * share,
               all.x2 - all.width() * share, all.y2 - all.height() * share};
}

void cropAroundBoxes(StageContext& stage) {
    if (!stage.scope.rules.boxes)
        stage.fail("missing-item", "This stage needs boxes, so the library raises. Put it in a "
                                   "Compose that has “bbox_params”.");
    const int width = stage.image().width;
    const int height = stage.image().height;
    const double erosion = stage.args.number("erosion_rate");
    const std::optional<Box> kept = areaToKeep(stage, erosion);
    if (!kept) {
        const int rows =
            stage.draws.integer("height", static_cast<int>(height * (1 - erosion)), height);
        stage.move(placeAtRandom(
            stage, rounded(std::trunc(static_cast<double>(rows) * width / height)), rows));
        return;
    }
    const Box inner = kept->clippedTo(width, height);
    const auto between = [&](std::string_view name, double low, double high) {
        return static_cast<int>(
            std::lerp(low, high, std::clamp(stage.draws.uniform(name, {0, 1}), 0.0, 1.0)));
    };
    const int x = between("left", 0, inner.x1);
    const int y = between("top", 0, inner.y1);
    const int right = between("right", inner.x2, width);
    stage.move(op::Crop{x, y, right - x, between("bottom", inner.y2, height) - y});
}

Param erosionRate() {
    return {.name = "erosion_rate",
            .initial = 0.0,
            .limits = {0, 1},
            .help = "The share of the area around all boxes that may be cut off."};
}

} // namespace

std::vector<Transform> boxCrops() {
    const std::vector<std::string> draws{"left", "top", "right", "bottom", "height"};
    return {{{.type = "albumentations.BBoxSafeRandomCrop",
              .family = "Size and crop",
              .summary = "Crops at random, keeping all boxes.",
              .params = {erosionRate(), probability(1)},
              .draws = draws,
              .touches = allTargets()},
             cropAroundBoxes},
            {{.type = "albumentations.RandomSizedBBoxSafeCrop",
              .family = "Size and crop",
              .summary = "Crops at random, keeping all boxes, and resizes to a fixed size.",
              .params = {side("height", 256, "The height of the result."),
                         side("width", 256, "The width of the result."), erosionRate(),
                         interpolation(Resampler::Resize), maskInterpolation(Resampler::Resize),
                         probability(1)},
              .draws = draws,
              .touches = allTargets()},
             [](StageContext& stage) {
                 cropAroundBoxes(stage);
                 resizeTo(stage, stage.args.whole("width"), stage.args.whole("height"));
             }}};
}

} // namespace auglens::albumentations
