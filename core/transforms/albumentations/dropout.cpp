#include "core/support/text.h"
#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"

#include <algorithm>
#include <cmath>

namespace auglens::albumentations {
namespace {

constexpr int mostHoles = 1000;
constexpr int mostCells = 1 << 18;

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

void fillPicture(StageContext& stage, const std::vector<op::Crop>& holes) {
    const std::string& named = stage.args.text("fill");
    if (named.starts_with("inpaint")) {
        requireGreyOrRgb(stage);
        applyInBytes(stage, {op::Inpaint{holes, named == "inpaint_telea"}});
    } else if (!named.empty()) {
        stage.apply(op::Scatter{named == "random" ? op::Scatter::Kind::UniformHoles
                                                  : op::Scatter::Kind::FlatHoles,
                                stage.draws.pattern(), holes});
    } else {
        stage.apply(op::Fill{holes, castFill(stage, "fill", stage.image())});
    }
}

void punch(StageContext& stage, const std::vector<op::Crop>& holes) {
    fillPicture(stage, holes);
    if (!stage.args["fill_mask"].isNull()) {
        stage.applyToInstances(op::Fill{holes});
        stage.applyToMasks([&](const ImageInfo& mask) {
            return op::Fill{holes, castFill(stage, "fill_mask", mask)};
        });
    }
    stage.changeLabels([&](Objects& objects, History& history) {
        coverObjects(objects, holes, stage.scope.rules, stage.image().width, stage.image().height,
                     history);
    });
}

/// The numbers of rows and of columns.
std::array<int, 2> drawGrid(StageContext& stage) {
    const int width = stage.image().width;
    const int height = stage.image().height;
    if (const std::vector<double> counts = stage.args.numbers("holes_number_xy"); !counts.empty())
        return {static_cast<int>(counts[0]), static_cast<int>(counts[1])};
    if (stage.args["unit_size_range"].isNull())
        return {height / std::max(2, height / 10), width / std::max(2, width / 10)};
    const Range sizes = stage.args.range("unit_size_range");
    if (sizes.high > std::min(width, height))
        stage.fail("crop-too-large",
                   "A cell by “unit_size_range” does not fit the image, so the library raises.");
    const int unit = std::max(1, stage.draws.integer("unit", static_cast<int>(sizes.low),
                                                     static_cast<int>(sizes.high) - 1));
    return {height / unit, width / unit};
}

void planGridDropout(StageContext& stage) {
    const int width = stage.image().width;
    const int height = stage.image().height;
    const auto [rows, columns] = drawGrid(stage);
    if (rows < 1 || columns < 1 || rows > height || columns > width)
        stage.fail("crop-too-large", "The grid does not fit the image.");
    if (rows * columns > mostCells)
        throw std::length_error(
            fmt("{} cells are past the limit of {}", rows * columns, mostCells));
    const std::vector<int> ys = drawCuts(stage, "rows", height, rows);
    const std::vector<int> xs = drawCuts(stage, "columns", width, columns);
    const bool isRandom = stage.args.flag("random_offset");
    const std::vector<double> shift = stage.args.numbers("shift_xy");
    NoiseStream tops(isRandom ? stage.draws.pattern("tops") : 0);
    NoiseStream lefts(isRandom ? stage.draws.pattern("lefts") : 0);
    const double ratio = stage.args.number("ratio");
    // A hole's start and length along one axis.
    const auto within = [&](int start, int end, int length, NoiseStream& places, double fixed) {
        const int cell = end - start;
        const int side = std::min(std::max(1, static_cast<int>(cell * ratio)), cell - 1);
        const double offset = isRandom ? places.uniform() * (cell - side + 1.0) : fixed;
        return std::pair(std::min(start + static_cast<int>(offset), length - side), side);
    };
    std::vector<op::Crop> holes;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const auto [y, down] = within(ys[row], ys[row + 1], height, tops, shift[1]);
            const auto [x, across] = within(xs[column], xs[column + 1], width, lefts, shift[0]);
            holes.push_back({x, y, across, down});
        }
    }
    punch(stage, holes);
}

void planErasing(StageContext& stage) {
    const double width = stage.image().width;
    const double height = stage.image().height;
    const Range scale = stage.args.range("scale");
    const Range ratios = stage.args.range("ratio");
    const double largest =
        std::min({scale.high, ratios.low * height / width, width / height / ratios.high});
    if (largest < scale.low)
        stage.fail("crop-too-large", "No hole by “scale” and “ratio” fits the image, and the "
                                     "library then raises. Lower the start of “scale”.");
    const double area = stage.draws.uniform("scale", {scale.low, largest}) * width * height;
    const double ratio = stage.draws.uniform("ratio", ratios);
    op::Crop hole{.width = rounded(std::sqrt(area * ratio)),
                  .height = rounded(std::sqrt(area / ratio))};
    hole.y = stage.draws.integer("top", 0, static_cast<int>(height) - hole.height);
    hole.x = stage.draws.integer("left", 0, static_cast<int>(width) - hole.width);
    punch(stage, {hole});
}

void planPixelDropout(StageContext& stage) {
    const ImageInfo image = stage.image();
    const auto scatterOf = [&](std::string_view draw) {
        return op::Scatter{.key = stage.draws.pattern(draw),
                           .share = stage.args.number("dropout_prob"),
                           .perChannel = stage.args.flag("per_channel")};
    };
    op::Scatter scatter = scatterOf("pattern");
    if (!stage.args["drop_value"].isNull())
        scatter.fill = castFill(stage, "drop_value", image);
    else if (image.dtype != DType::UInt8 && image.dtype != DType::Float32)
        stage.fail("wrong-dtype", "A random “drop_value” needs uint8 or float32.");
    else
        std::ranges::transform(
            stage.draws.quantiles("colour", image.channels), scatter.fill.begin(),
            [&](double q) { return isFloat(image.dtype) ? q : std::floor(255 * q); });
    stage.apply(scatter);

    const std::optional<LabelRules::Boxes>& limits = stage.scope.rules.boxes;
    if (limits && !scatter.perChannel && (limits->minArea > 0 || limits->minVisibility > 0))
        stage.changeLabels([&](Objects& objects, History& history) {
            const Image dropped(ImageInfo::of(image.height, image.width, 1));
            std::fill_n(dropped.data(), dropped.info().byteCount(), std::byte{0});
            scatter.fill = everyChannel(1);
            scatterInto(dropped, scatter, DType::UInt8);
            speckleObjects(objects, dropped, stage.scope.rules, history);
        });

    const Sample& sample = stage.sample();
    if (stage.args["mask_drop_value"].isNull() ||
        !(sample.find(item::mask) || sample.find(item::instances)))
        return;
    stage.report(Severity::Warning, "unrelated-mask-dropout",
                 "Albumentations 2.0.8 draws the dropped pixels of masks anew, so they are not "
                 "those of the image. Leave “mask_drop_value” unset.");
    scatter = scatterOf("mask_pattern");
    stage.applyToInstances(scatter);
    stage.applyToMasks([&](const ImageInfo& mask) {
        scatter.fill = castFill(stage, "mask_drop_value", mask);
        return scatter;
    });
}

Param holeSide(std::string name, std::string draw) {
    Param param =
        plainRange(std::move(name), pairOf(0.1, 0.2), {0, 0.99}, std::move(draw),
                   "Shares of the image's side, or pixels if hole_height_range reaches 1.");
    param.limits = {0, 1e8};
    return param;
}

Param wholePair(std::string name, Value initial, Range slider, std::string help) {
    Param param = wholeNumber(std::move(name), 0, slider, std::move(help));
    param.kind = Kind::Numbers;
    param.initial = std::move(initial);
    param.lengths = {2};
    return param;
}

Param fillNamed(std::string name, std::string help) {
    Param param = fill();
    param.name = std::move(name);
    param.help = std::move(help);
    return param;
}

/// They move nothing, so boxes are not listed among what they touch.
Transform dropping(std::string name, std::string summary, std::vector<Param> params,
                   void (*plan)(StageContext&), std::vector<std::string> draws) {
    params.push_back(probability(0.5));
    draws.emplace_back("pattern");
    Transform transform = pixelTransform("Dropout", std::move(name), std::move(summary),
                                         std::move(params), plan, std::move(draws));
    transform.schema.touches.push_back(Target::Mask);
    return transform;
}

std::vector<Param> withFills(std::vector<Param> params) {
    params.push_back(fillNamed("fill", "The value in the holes: one number, one per channel, or "
                                       "random, random_uniform, inpaint_telea or inpaint_ns."));
    params.back().isOtherForm = isNamedFill;
    params.push_back(optional(fillNamed(
        "fill_mask", "The class that the holes have in masks; if not set, masks keep theirs.")));
    return params;
}

Transform gridDropout() {
    Transform grid = dropping(
        "GridDropout", "Fills a rectangle in each cell of a grid.",
        withFills({plainNumber("ratio", 0.5, {1e-9, 1}, "A hole's side, as a share of its cell's.",
                               Range{0.01, 1}),
                   flag("random_offset", true, "Places each hole at random in its cell."),
                   optional(wholeRange("unit_size_range", pairOf(16, 32), {2, 128}, "unit",
                                       "A cell's side in pixels, the high end excluded; by default "
                                       "a tenth of the image's.")),
                   optional(wholePair("holes_number_xy", pairOf(5, 5), {1, 32},
                                      "The cells down, then across, despite the name.")),
                   wholePair("shift_xy", pairOf(0, 0), {0, 64},
                             "A hole's place in its cell, if that is not random.")}),
        planGridDropout, {"rows", "columns", "tops", "lefts"});
    grid.review = [](const Args& args) {
        return invalidIf(args["holes_number_xy"].isNull() && !args["unit_size_range"].isNull() &&
                             args.range("unit_size_range").low ==
                                 args.range("unit_size_range").high,
                         "“unit_size_range” excludes its high end, so the two must differ.");
    };
    return grid;
}

} // namespace

std::vector<Transform> dropout() {
    Param area = plainRange("scale", pairOf(0.02, 0.33), {0, 1}, "scale",
                            "The hole's share of the image's area.");
    Param ratio =
        plainRange("ratio", pairOf(0.3, 3.3), {0.1, 10}, "ratio", "Its width over its height.");
    area.limits = {0, unbounded};
    ratio.limits = {1e-9, unbounded};
    Param value =
        fillNamed("drop_value", "One number, or one per channel; if not set, a random colour.");
    value.nullable = true;
    value.whenSet = 0;
    return {
        dropping(
            "CoarseDropout", "Fills a few rectangles, and shrinks or drops the boxes under them.",
            withFills(
                {wholeRange("num_holes_range", pairOf(1, 2), {1, 32}, "holes", "How many holes."),
                 holeSide("hole_height_range", "heights"), holeSide("hole_width_range", "widths")}),
            [](StageContext& stage) { punch(stage, drawHoles(stage)); }, {"tops", "lefts"}),
        gridDropout(),
        dropping("Erasing", "Fills one rectangle.", withFills({area, ratio}), planErasing,
                 {"top", "left"}),
        dropping("PixelDropout", "Sets single pixels to one value.",
                 {plainNumber("dropout_prob", 0.01, {0, 1}, "The chance for each pixel."),
                  flag("per_channel", false, "Drops each channel's values by themselves."), value,
                  optional(fillNamed("mask_drop_value",
                                     "The class that dropped pixels have in masks."))},
                 planPixelDropout, {"colour", "mask_pattern"})};
}

} // namespace auglens::albumentations
