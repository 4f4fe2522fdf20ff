#include "core/support/text.h"
#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"

#include <algorithm>
#include <cmath>

namespace auglens::albumentations {
namespace {

constexpr int mostHoles = 1000;

bool isNamedFill(const Value& value) {
    return std::ranges::contains(
        std::array{"random", "random_uniform", "inpaint_telea", "inpaint_ns"}, value.text());
}

std::vector<op::Crop> drawHoles(StageContext& stage) {
    const int count = std::max(0, drawWhole(stage, "holes", "num_holes_range"));
    if (count > mostHoles)
        throw std::length_error(fmt("{} holes are past the limit of {}", count, mostHoles));
    std::vector<op::Crop> holes(count);
    // The heights' range decides for both whether the numbers are pixels or shares.
    const bool inPixels = stage.args.range("hole_height_range").high >= 1;
    const auto drawSides = [&](std::string_view draw, std::string_view argument, double length,
                               int op::Crop::* side) {
        const Range range = stage.args.range(argument);
        const Range pixels =
            inPixels ? Range{std::trunc(range.low), std::trunc(std::min(range.high, length) + 1)}
                     : Range{range.low * length, range.high * length};
        if (inPixels ? pixels.low >= pixels.high : range.high > 1)
            stage.fail(
                "crop-too-large",
                fmt("A hole by “{}” does not fit the image, so the library raises.", argument));
        for (auto hole = holes.begin(); const double quantile : stage.draws.quantiles(draw, count))
            (*hole++).*side =
                static_cast<int>(std::min(pixels.low + quantile * (pixels.high - pixels.low),
                                          inPixels ? pixels.high - 1 : length));
    };
    const auto drawPlaces = [&](std::string_view draw, int length, int op::Crop::* side,
                                int op::Crop::* place) {
        for (auto hole = holes.begin();
             const double quantile : stage.draws.quantiles(draw, count)) {
            const int room = length - (*hole).*side;
            (*hole++).*place = std::min(room, static_cast<int>(quantile * (room + 1)));
        }
    };
    drawSides("heights", "hole_height_range", stage.image().height, &op::Crop::height);
    drawSides("widths", "hole_width_range", stage.image().width, &op::Crop::width);
    drawPlaces("tops", stage.image().height, &op::Crop::height, &op::Crop::y);
    drawPlaces("lefts", stage.image().width, &op::Crop::width, &op::Crop::x);
    return holes;
}

PerChannel castFill(StageContext& stage, std::string_view name, const ImageInfo& image) {
    const std::size_t count = stage.args[name].list().size();
    if (count > 0 && std::cmp_not_equal(count, image.channels))
        stage.fail("wrong-channels", fmt("“{}” has {} numbers for {}, so the library raises.", name,
                                         count, counted(image.channels, "channel")));
    PerChannel values = fillOf(stage, name);
    for (float& value : values)
        value = isFloat(image.dtype) ? value : std::trunc(value);
    return values;
}

void planCoarseDropout(StageContext& stage) {
    if (isNamedFill(stage.args["fill"]))
        notReproduced(stage, fmt("the fill “{}”", stage.args.text("fill")));
    const std::vector<op::Crop> holes = drawHoles(stage);
    stage.apply(op::Fill{holes, castFill(stage, "fill", stage.image())});
    if (!stage.args["fill_mask"].isNull()) {
        stage.applyToInstances(op::Fill{holes});
        stage.applyToMasks([&](const ImageInfo& mask) {
            return op::Fill{holes, castFill(stage, "fill_mask", mask)};
        });
    }
    stage.coverLabels(holes);
}

Param holeSide(std::string name, std::string draw) {
    Param param =
        plainRange(std::move(name), pairOf(0.1, 0.2), {0, 0.99}, std::move(draw),
                   "Shares of the image's side, or pixels if hole_height_range reaches 1.");
    param.limits = {0, 1e8};
    return param;
}

} // namespace

std::vector<Transform> dropout() {
    Param value = fill();
    value.isOtherForm = isNamedFill;
    value.help =
        "The value in the holes: one number, or one per channel. Named fills are not previewed.";
    Param forMasks = fillMask();
    forMasks.whenSet = std::exchange(forMasks.initial, {});
    forMasks.nullable = true;
    forMasks.help = "The class that the holes have in masks; if not set, masks keep theirs.";
    Transform coarse = pixelTransform(
        "Dropout", "CoarseDropout",
        "Fills a few rectangles, and shrinks or drops the boxes under them.",
        {wholeRange("num_holes_range", pairOf(1, 2), {1, 32}, "holes", "How many holes."),
         holeSide("hole_height_range", "heights"), holeSide("hole_width_range", "widths"), value,
         forMasks, probability(0.5)},
        planCoarseDropout, {"tops", "lefts"});
    coarse.schema.touches.push_back(Target::Mask); // it moves nothing, so boxes are not listed
    return {coarse};
}

} // namespace auglens::albumentations
