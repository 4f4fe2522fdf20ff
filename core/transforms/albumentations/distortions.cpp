// Transforms that move pixels in ways that no affine matrix describes.

#include "core/labels/bends.h"
#include "core/support/text.h"
#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace auglens::albumentations {
namespace {

constexpr int mostSteps = 1000;
constexpr int mostTiles = 4096;

/// Emits a Warp or a Remap with the stage's interpolation and border arguments.
template <class Sampling>
void sample(StageContext& stage, Sampling forImage, const Bend& bend) {
    forImage.border = stage.args.as<op::Border>("border_mode");
    Sampling forMasks = forImage;
    forImage.interpolation = stage.args.as<op::Interpolation>("interpolation");
    forImage.fill = fillOf(stage, "fill");
    if (stage.args["fill"].isNumber() && forImage.fill[0] != 0 && stage.image().channels > 1 &&
        forImage.border == op::Border::Constant) {
        forImage.fill = {forImage.fill[0]};
        stage.report(
            Severity::Warning, "partial-fill",
            "Here Albumentations 2.0.8 puts a single “fill” into the first channel alone, so "
            "the border is coloured. Give a number for each channel.");
    }
    forMasks.interpolation = maskInterpolationOf(stage);
    forMasks.fill = fillOf(stage, "fill_mask");
    stage.move(forImage, forMasks, [&](Motion& motion) {
        motion = {motion.fromWidth, motion.fromHeight, motion.width, motion.height};
        motion.bend = bend;
    });
}

void distort(StageContext& stage, op::SourceMap::Shape shape) {
    const op::SourceMap map(std::move(shape), stage.image().width, stage.image().height);
    const KeypointSearch search = !stage.scope.rules.keypoints ? KeypointSearch::Exact
                                  : stage.args.text("keypoint_remapping_method") == "mask"
                                      ? KeypointSearch::ByMarks
                                      : KeypointSearch::ByInverse;
    sample(stage, op::Remap{map}, bendOf(map, search));
}

void planPerspective(StageContext& stage) {
    const double width = stage.image().width;
    const double height = stage.image().height;
    const double scale = stage.draws.uniform("scale", stage.args.range("scale"));
    const std::vector<double> quantiles = stage.draws.quantiles("corners", 8);
    const op::Quad frame{{{0, 0}, {width, 0}, {width, height}, {0, height}}};
    op::Quad quad = frame;
    for (std::size_t i = 0; i < quantiles.size(); ++i) {
        const double inwards = std::fmod(std::abs(scale * normalQuantile(quantiles[i])), 0.32);
        double& place = quad[i / 2][i % 2];
        place = static_cast<float>(place > 0 ? place * (1 - inwards) : frame[2][i % 2] * inwards);
    }
    const auto edge = [&](int from, int to) {
        return std::max(2.0F, std::hypot(static_cast<float>(quad[from][0] - quad[to][0]),
                                         static_cast<float>(quad[from][1] - quad[to][1])));
    };
    op::Warp warp{op::Homography::between(quad, frame),
                  static_cast<int>(std::max(edge(0, 1), edge(3, 2))),
                  static_cast<int>(std::max(edge(0, 3), edge(1, 2)))};
    if (stage.args.flag("fit_output")) {
        std::vector<Point> corners;
        for (const auto& [x, y] : frame)
            corners.push_back(std::make_from_tuple<Point>(warp.matrix(x, y)));
        const Box extent = Box::around(corners);
        for (std::size_t i = 0; i < quad.size(); ++i)
            quad[i] = {std::rint(corners[i].x - extent.x1), std::rint(corners[i].y - extent.y1)};
        warp = {op::Homography::between(frame, quad), rounded(extent.width()),
                rounded(extent.height())};
    }
    if (stage.args.flag("keep_size"))
        warp = {op::Homography{op::Affine::scale(width / warp.width, height / warp.height)} *
                    warp.matrix,
                stage.image().width, stage.image().height};
    sample(stage, warp, bendOf(warp.matrix));
}

void planElastic(StageContext& stage) {
    const double sigma = stage.args.number("sigma");
    if (sigma > maxSide)
        throw std::length_error(fmt("“sigma” is past the limit of {}", maxSide));
    distort(stage, op::ElasticMap{stage.draws.pattern(), stage.args.number("alpha"), sigma,
                                  stage.args.flag("approximate") ? 8 : rounded(8 * sigma + 1) / 2,
                                  stage.args.flag("same_dxdy"),
                                  stage.args.text("noise_distribution") == "uniform"});
}

std::vector<float> drawGridLines(StageContext& stage, std::string_view draw, int length) {
    const int count = stage.args.whole("num_steps");
    if (count > mostSteps)
        throw std::length_error(fmt("“num_steps” is past the limit of {}", mostSteps));
    const int cell = length / count;
    if (cell == 0)
        stage.fail("crop-too-large", "“num_steps” is more than the image has pixels on a side.");
    const Range limit = stage.args.range("distort_limit");
    std::vector<double> steps = stage.draws.quantiles(draw, count + 1);
    for (double& step : steps)
        step = 1 + std::lerp(limit.low, limit.high, step);
    double stride = cell;
    if (stage.args.flag("normalized")) {
        steps.back() *= std::min(1.0, static_cast<double>(length - count * cell) / cell);
        stride = length / std::reduce(steps.begin(), steps.end());
    }
    // Pixels past the last step keep the source 0, as in the library.
    std::vector<float> sources(length);
    double from = 0;
    for (int start = 0; const double step : steps) {
        const int pixels = std::min(cell, length - start);
        for (int pixel = 0; pixel < pixels; ++pixel)
            sources[start + pixel] =
                static_cast<float>(from + stride * step * pixel / std::max(1, pixels - 1));
        from += stride * step;
        start += cell;
    }
    return sources;
}

void planGridDistortion(StageContext& stage) {
    distort(stage, op::SeparableMap{drawGridLines(stage, "columns", stage.image().width),
                                    drawGridLines(stage, "rows", stage.image().height)});
}

void planOptical(StageContext& stage) {
    distort(stage, op::LensMap{stage.draws.uniform("strength", stage.args.range("distort_limit")),
                               stage.args.text("mode") == "fisheye"});
}

void planGridShuffle(StageContext& stage) {
    const std::vector<double> grid = stage.args.numbers("grid");
    if (grid[0] * grid[1] > mostTiles)
        throw std::length_error(fmt("the grid is past the limit of {} tiles", mostTiles));
    const std::vector<int> ys =
        drawCuts(stage, "rows", stage.image().height, static_cast<int>(grid[0]));
    const std::vector<int> xs =
        drawCuts(stage, "columns", stage.image().width, static_cast<int>(grid[1]));
    // Only tiles of one size change places, and there are at most four sizes.
    std::vector<std::vector<op::Crop>> groups;
    for (const auto [top, bottom] : ys | std::views::pairwise) {
        for (const auto [left, right] : xs | std::views::pairwise) {
            const op::Crop tile{left, top, right - left, bottom - top};
            const auto group = std::ranges::find_if(groups, [&](const std::vector<op::Crop>& each) {
                return each[0].width == tile.width && each[0].height == tile.height;
            });
            (group == groups.end() ? groups.emplace_back() : *group).push_back(tile);
        }
    }
    op::Tiles tiles;
    for (int number = 0; const std::vector<op::Crop>& group : groups) {
        const std::vector<int> order =
            stage.draws.permutation(fmt("order_{}", number++), static_cast<int>(group.size()));
        for (const auto& [tile, place] : std::views::zip(group, order))
            tiles.moves.push_back({tile, group[place].x, group[place].y});
    }
    const LabelRules::Boxes limits = stage.scope.rules.boxes.value_or(LabelRules::Boxes());
    stage.move(tiles, tiles, [&](Motion& motion) {
        motion.bend = bendOf(tiles, limits.minArea, limits.minVisibility);
    });
}

Param keypointMethod() {
    return oneOfTexts("keypoint_remapping_method", {"mask", "direct"},
                      "How keypoints are found again. Both are off by a pixel or so, and “mask” "
                      "loses some that lie close together.");
}

Param gridLimit() {
    Param param = symmetricRange("distort_limit", {-0.3, 0.3}, {-1, 1}, "columns",
                                 "How much a cell grows or shrinks.");
    param.limits = param.scalarLimits = {-1, 1};
    param.draws.emplace_back("rows");
    return param;
}

} // namespace

std::vector<Transform> distortions() {
    const Param forImage = interpolation(Resampler::Warp);
    const Param forMasks = maskInterpolation(Resampler::Warp);
    const Param p = probability(0.5);
    Param grid = wholeNumber("grid", 0, {1, 16}, "The rows and columns of tiles.");
    grid.kind = Kind::Size;
    grid.initial = pairOf(3, 3);
    return {spatialTransform(
                "Geometry", "Perspective", "Stretches a random quadrilateral over the image.",
                {fromZero(plainRange("scale", pairOf(0.05, 0.1), {0, 0.3}, "scale",
                                     "The corners' deviation, as a share of the side."),
                          unbounded),
                 flag("keep_size", true, "Gives the result the input's size."),
                 flag("fit_output", false, "Keeps the whole image in view."), forImage, forMasks,
                 borderMode(), fill(), fillMask(), p},
                planPerspective, {"corners"}),
            spatialTransform(
                "Geometry", "ElasticTransform", "Displaces the pixels by blurred noise.",
                {plainNumber("alpha", 1, {0, unbounded},
                             "The strength. The default moves nothing that can be seen.",
                             Range{0, 2000}),
                 plainNumber("sigma", 50, {1, unbounded},
                             "The blur's deviation in pixels; more is smoother and weaker.",
                             Range{1, 100}),
                 forImage, flag("approximate", false, "Cuts the blur's kernel to 17 pixels."),
                 flag("same_dxdy", false, "Displaces both axes alike."), forMasks,
                 oneOfTexts("noise_distribution", {"gaussian", "uniform"},
                            "Of the noise before the blur."),
                 keypointMethod(), borderMode(), fill(), fillMask(), p},
                planElastic, {"pattern"}),
            spatialTransform(
                "Geometry", "GridDistortion", "Stretches the rows and columns of a grid.",
                {wholeNumber("num_steps", 5, {1, 20}, "The cells on each side."), gridLimit(),
                 forImage, flag("normalized", true, "Keeps the grid's outer edges in place."),
                 forMasks, keypointMethod(), p, borderMode(), fill(), fillMask()},
                planGridDistortion),
            spatialTransform("Geometry", "OpticalDistortion",
                             "Bulges or pinches the image, as a lens does.",
                             {symmetricRange("distort_limit", {-0.05, 0.05}, {-1, 1}, "strength",
                                             "Above 0 is a barrel, below a pincushion."),
                              forImage, forMasks,
                              oneOfTexts("mode", {"camera", "fisheye"}, "The model of the lens."),
                              keypointMethod(), p, borderMode(), fill(), fillMask()},
                             planOptical),
            spatialTransform("Geometry", "RandomGridShuffle",
                             "Cuts the image into tiles and shuffles them; boxes split.", {grid, p},
                             planGridShuffle,
                             {"rows", "columns", "order_0", "order_1", "order_2", "order_3"})};
}

} // namespace auglens::albumentations
