// mmpretrain's crops and colours.

#include "core/transforms/openmmlab/adjustments.h"
#include "core/transforms/openmmlab/common.h"
#include "core/transforms/openmmlab/families.h"

#include <algorithm>
#include <cmath>

namespace auglens::openmmlab {
namespace {

constexpr const char* family = "Size and crop";

void cropAndResize(StageContext& stage, const op::Crop& window, std::string_view size = "scale") {
    const auto [height, width] = pairIn(stage.args, size);
    stage.move(window);
    resize(stage, width, height);
}

int attemptsOf(const StageContext& stage) {
    return std::min(stage.args.whole("max_attempts"), 1000);
}

void planResizedCrop(StageContext& stage) {
    cropAndResize(stage,
                  drawResizedCrop(stage, placeAtRandom, stage.args.range("crop_ratio_range"),
                                  stage.args.range("aspect_ratio_range"), attemptsOf(stage)));
}

op::Crop paddedCentre(const StageContext& stage, std::string_view size) {
    const ImageInfo& image = stage.image();
    const double wanted = pairIn(stage.args, size)[0];
    const double side =
        wanted / (wanted + stage.args.number("crop_padding")) * std::min(image.width, image.height);
    const int whole = static_cast<int>(side);
    return {rounded((image.width - side) / 2), rounded((image.height - side) / 2), whole, whole};
}

op::Crop drawEfficientCrop(StageContext& stage) {
    const double width = stage.image().width;
    const double height = stage.image().height;
    const Range shares = stage.args.range("crop_ratio_range");
    const Range areas{shares.low * width * height, shares.high * width * height};
    for (int attempt = 0; attempt < attemptsOf(stage); ++attempt) {
        const double ratio =
            stage.draws.uniform("ratio", stage.args.range("aspect_ratio_range"), attempt);
        double highest = std::rint(std::sqrt(areas.high / ratio));
        if (highest * ratio > width) {
            highest = std::trunc((width + 0.5 - 1e-7) / ratio);
            highest -= highest * ratio > width ? 1 : 0;
        }
        highest = std::min(highest, height);
        const int rows = rounded(stage.draws.uniform(
            "height", {std::min(highest, std::rint(std::sqrt(areas.low / ratio))), highest},
            attempt));
        const int columns = rounded(rows * ratio);
        if (const double area = 1.0 * rows * columns;
            area >= std::max(areas.low, stage.args.number("min_covered") * width * height) &&
            area <= areas.high && columns <= width && rows <= height)
            return placeAtRandom(stage, columns, rows);
    }
    stage.draws.record("fallback", true);
    return paddedCentre(stage, "scale");
}

void planResizeEdge(StageContext& stage) {
    const double width = stage.image().width;
    const double height = stage.image().height;
    const std::string& edge = stage.args.text("edge");
    const int side = stage.args.whole("scale");
    if (edge == "width" || (edge == "short" && width < height) ||
        (edge == "long" && width > height))
        resize(stage, side, rounded(std::trunc(side * height / width)));
    else
        resize(stage, rounded(std::trunc(side * width / height)), side);
}

void planRandomCrop(StageContext& stage) {
    if (stage.args.flag("pad_if_needed"))
        notReproduced(stage, "“pad_if_needed”");
    if (const std::vector<double> given = stage.args.numbers("padding"); !given.empty()) {
        const auto side = [&](std::size_t index) { return rounded(given[index % given.size()]); };
        // A single value fills only the first channel.
        const Value& value = stage.args["pad_val"];
        stage.move(op::Pad{side(0), side(1), side(2), side(3), op::Border::Constant,
                           value.isList() ? colourIn(value) : PerChannel{colourIn(value)[0]}});
    }
    const auto [height, width] = pairIn(stage.args, "crop_size");
    stage.move(placeAtRandom(stage, width, height));
}

void planErasing(StageContext& stage) {
    requireBytes(stage);
    const ImageInfo& image = stage.image();
    const double ratio = stage.draws.logUniform("ratio", stage.args.range("aspect_range"));
    const double area = stage.draws.uniform("area", {stage.args.number("min_area_ratio"),
                                                     stage.args.number("max_area_ratio")}) *
                        image.width * image.height;
    op::Crop hole{.width = std::min(rounded(std::sqrt(area / ratio)), image.width),
                  .height = std::min(rounded(std::sqrt(area * ratio)), image.height)};
    hole.y = stage.draws.integer("top", 0, std::max(0, image.height - hole.height - 1));
    hole.x = stage.draws.integer("left", 0, std::max(0, image.width - hole.width - 1));
    PerChannel fill = colourIn(stage.args["fill_color"]);
    if (stage.args.text("mode") == "const") {
        std::ranges::transform(fill, fill.begin(), [](float value) { return std::trunc(value); });
        stage.apply(op::Fill{{hole}, fill});
        return;
    }
    stage.apply(op::Scatter{.kind = stage.args["fill_std"].isNull()
                                        ? op::Scatter::Kind::UniformHoles
                                        : op::Scatter::Kind::ClippedNormalHoles,
                            .key = stage.draws.pattern(),
                            .holes = {hole},
                            .fill = fill,
                            .deviation = colourIn(stage.args["fill_std"])});
}

void planColorJitter(StageContext& stage) {
    requireBytes(stage);
    const std::vector<int> order = stage.draws.permutation("order", 4);
    if (stage.args.range("hue") != Range())
        notReproduced(stage, "a “hue”");
    std::array<double, 4> factors{1, 1, 1, 1};
    for (std::size_t step = 0; const char* name : {"brightness", "contrast", "saturation"})
        factors[step++] = stage.args.range(name) == Range{1, 1}
                              ? 1
                              : stage.draws.uniform(name, stage.args.range(name));
    for (const int step : order) {
        if (factors[step] == 1)
            continue;
        if (step == 0)
            adjustBrightness(stage, factors[step]);
        else if (step == 1)
            adjustContrast(stage, factors[step]);
        else // Pillow truncates
            applyAsRgb(stage, op::GreyBlend{
                                  .colour = factors[step],
                                  .bias = stage.args.text("backend") == "pillow" ? -0.4999F : 0});
    }
}

void planLighting(StageContext& stage) {
    requireBytes(stage);
    const std::vector<double> values = stage.args.numbers("eigval");
    const std::vector<double> quantiles =
        stage.draws.quantiles("weights", static_cast<int>(values.size()));
    if (stage.args.flag("to_rgb"))
        stage.apply(op::Channels{{2, 1, 0}, /*changesOrder=*/true});
    op::Tables tables;
    for (int channel = 0; channel < 3; ++channel) {
        double offset = 0;
        for (std::size_t axis = 0; axis < values.size(); ++axis)
            offset += stage.args["eigvec"].list()[channel].list()[axis].number() * values[axis] *
                      stage.args.number("alphastd") * normalQuantile(quantiles[axis]);
        tables.each[channel] =
            tablesOf([&](int level) { return rounded(std::trunc(level + offset)) & 255; }).each[0];
    }
    stage.apply(tables);
}

std::vector<Problem> reviewLighting(const Args& args) {
    const auto isRow = [&](const Value& row) {
        return row.list().size() == args.numbers("eigval").size() &&
               std::ranges::all_of(row.list(), &Value::isNumber);
    };
    if (args["eigvec"].list().size() != 3 || !std::ranges::all_of(args["eigvec"].list(), isRow))
        return invalidIf(true, "“eigvec” needs three rows, each with a number for every “eigval”.");
    return {{Severity::Warning, "wrapped-values",
             "mmpretrain 1.2 does not clip here, so values that pass 0 or 255 wrap around. The "
             "preview does the same."}};
}

Param jitter(const std::string& name) {
    Param param = openRange(name, 0.0, {0, 2}, name, "A single number n means 1 − n to 1 + n.");
    param.scalarLimits = {0, unbounded};
    param.fromScalar = [](double reach) { return Range{std::max(0.0, 1 - reach), 1 + reach}; };
    return param;
}

} // namespace

std::vector<Transform> classification() {
    const Param size = required(sides("scale", 224, "The side of the result, or [height, width]."));
    const std::vector cropping{
        size,
        openRange("crop_ratio_range", pairOf(0.08, 1.0), {0, 1}, "scale",
                  "The share of the image's area that is kept."),
        openRange("aspect_ratio_range", pairOf(0.75, 4.0 / 3), {0.25, 4}, "ratio",
                  "The crop's width over its height."),
        wholeNumber("max_attempts", 10, {0, 20}, "After these, the crop is centred.")};
    const Param padding = wholeNumber("crop_padding", 32, {0, 128},
                                      "What a centred crop leaves out, in pixels of the result.");
    std::vector efficient = cropping;
    efficient.append_range(std::array{
        plainNumber("min_covered", 0.1, {0, 1}, "The least share of the area."), padding});
    Param border = optional(
        sides("padding", 4, "For all sides, or [left and right, top and bottom], or all four."));
    border.lengths = {1, 2, 4};
    border.limits.low = 0;
    Param hue = plainRange("hue", 0.0, {-0.5, 0.5}, "hue",
                           "A share of the colour wheel; only 0 is previewed.");
    hue.fromScalar = [](double reach) { return Range{-reach, reach}; };
    Param eigenvalues = required(colour("eigval", Value::List{55.4625, 4.794, 1.1475},
                                        "How much the colours vary along each axis."));
    Transform lighting = defined(
        "mmpretrain.Lighting", "Colour", "Adds a colour along the data set's principal axes.",
        {eigenvalues,
         required(keptArgument("eigvec",
                               Value::List{Value::List{-0.5836, -0.6948, 0.4203},
                                           Value::List{-0.5808, -0.0045, -0.814},
                                           Value::List{-0.5675, 0.7192, 0.4009}},
                               "The axes, with a row for each channel.")),
         plainNumber("alphastd", 0.1, {0, unbounded}, "The weights' deviation.", Range{0, 1}),
         flag("to_rgb", false, "Swaps the channels first, for good.")},
        planLighting, {"weights"});
    lighting.schema.params[0].isList = true;
    lighting.review = reviewLighting;
    return {
        defined("mmpretrain.RandomResizedCrop", family,
                "Crops a random share of the image and resizes it to a fixed size.",
                withResampling(cropping), planResizedCrop, {"top", "left"}, Moves::Labels),
        defined(
            "mmpretrain.EfficientNetRandomCrop", family,
            "The same, with a uniform height instead of a uniform area.",
            withResampling(efficient, "bicubic"),
            [](StageContext& stage) { cropAndResize(stage, drawEfficientCrop(stage)); },
            {"height", "top", "left"}, Moves::Labels),
        defined(
            "mmpretrain.EfficientNetCenterCrop", family,
            "Cuts a square from the middle and resizes it.",
            withResampling(
                {required(wholeNumber("crop_size", 224, {1, 1024}, "The side of the result.")),
                 padding},
                "bicubic"),
            [](StageContext& stage) {
                cropAndResize(stage, paddedCentre(stage, "crop_size"), "crop_size");
            },
            {}, Moves::Labels),
        defined(
            "mmpretrain.ResizeEdge", family, "Resizes one side to a length, and keeps the ratio.",
            withResampling({required(wholeNumber("scale", 256, {1, 1024}, "The length.")),
                            oneOfTexts("edge", {"short", "long", "width", "height"}, "The side.")}),
            planResizeEdge, {}, Moves::Labels),
        defined("mmpretrain.RandomCrop", family, "Pads, and cuts a window from a random place.",
                {required(sides("crop_size", 32, "The side of the result, or [height, width].")),
                 border, flag("pad_if_needed", false, "Pads a small image; this is not previewed."),
                 colour("pad_val", 0, "A single number fills only the first channel."),
                 oneOfTexts("padding_mode", {"constant", "edge", "reflect", "symmetric"},
                            "Only for “pad_if_needed”; “padding” is always constant.")},
                planRandomCrop, {"top", "left"}, Moves::Labels),
        defined(
            "mmpretrain.RandomErasing", "Dropout", "Fills one rectangle.",
            {probability("erase_prob", 0.5),
             plainNumber("min_area_ratio", 0.02, {0, 1}, "The hole's least share of the area."),
             plainNumber("max_area_ratio", 0.4, {0, 1}, "Its greatest."),
             openRange("aspect_range", pairOf(0.3, 10.0 / 3), {0.1, 10}, "ratio",
                       "Its height over its width."),
             oneOfTexts("mode", {"const", "rand"}, "One colour, or noise."),
             colour("fill_color", Value::tuple({128, 128, 128}),
                    "The colour, or the noise's mean."),
             optional(colour("fill_std", 57, "The noise's deviation; if not set, it is uniform."))},
            planErasing, {"area", "top", "left", "pattern"}),
        defined("mmpretrain.ColorJitter", "Colour",
                "Changes brightness, contrast and saturation, in a random order.",
                {jitter("brightness"), jitter("contrast"), jitter("saturation"), hue,
                 oneOfTexts("backend", {"pillow", "cv2"}, "Whose rounding.")},
                planColorJitter, {"order"}),
        lighting};
}

} // namespace auglens::openmmlab
