// Resizing, padding, flipping and warping of whole images.

#include "core/support/text.h"
#include "core/transforms/openmmlab/common.h"
#include "core/transforms/openmmlab/families.h"

#include <algorithm>
#include <cmath>

namespace auglens::openmmlab {
namespace {

constexpr const char* family = "Size and crop";
constexpr const char* scaleOrder =
    "[width, height]; with keep_ratio, limits on the long and the short side in any order.";

int halfUp(double value) {
    return rounded(std::floor(value + 0.5));
}

void resizeBy(StageContext& stage, std::array<int, 2> scale) {
    if (stage.args.has("resize_type") && !stage.args.text("resize_type").ends_with(".Resize") &&
        stage.args.text("resize_type") != "Resize")
        notReproduced(stage, fmt("the “resize_type” {}", stage.args.text("resize_type")));
    const int width = stage.image().width;
    const int height = stage.image().height;
    if (stage.args.flag("keep_ratio")) {
        const double factor = std::min(1.0 * std::ranges::max(scale) / std::max(width, height),
                                       1.0 * std::ranges::min(scale) / std::min(width, height));
        scale = {halfUp(width * factor), halfUp(height * factor)};
    }
    resize(stage, scale[0], scale[1], stage.args.flag("clip_object_border"));
}

void planResize(StageContext& stage) {
    const std::vector<double> factors = stage.args.numbers("scale_factor");
    resizeBy(stage, !stage.args["scale"].isNull()
                        ? pairIn(stage.args, "scale")
                        : std::array{halfUp(stage.image().width * factors.front()),
                                     halfUp(stage.image().height * factors.back())});
}

bool isSide(const Value& value) {
    return value.isWhole() && value.number() >= 1 && value.number() < 1e8;
}

bool isSize(const Value& value) {
    return value.list().size() == 2 && std::ranges::all_of(value.list(), isSide);
}

void planRandomResize(StageContext& stage) {
    const Value::List& given = stage.args["scale"].list();
    const double ratio =
        given[0].isList() ? 1 : stage.draws.uniform("ratio", stage.args.range("ratio_range"));
    const auto side = [&](std::size_t axis) {
        if (!given[0].isList())
            return rounded(std::trunc(given[axis].number() * ratio));
        const auto [low, high] =
            std::minmax({given[0].list()[axis].integer(), given[1].list()[axis].integer()});
        return stage.draws.integer(axis == 0 ? "width" : "height", low, high);
    };
    resizeBy(stage, {side(0), side(1)});
}

void planChoiceResize(StageContext& stage) {
    const Value::List& scales = stage.args["scales"].list();
    const int last = static_cast<int>(scales.size()) - 1;
    const Value& scale = scales[std::clamp(stage.draws.integer("index", 0, last), 0, last)];
    if (!scale.isList())
        notReproduced(stage, "a single number among its “scales”");
    resizeBy(stage, {rounded(scale.list()[0].number()), rounded(scale.list()[1].number())});
}

std::vector<Param> withResizing(std::vector<Param> params, bool wraps) {
    if (wraps)
        params.push_back({.name = "resize_type",
                          .kind = Kind::Text,
                          .initial = "Resize",
                          .help = "The stage that does it; only Resize is previewed."});
    params.push_back(
        flag("keep_ratio", false, "Fits the image into the size without stretching it."));
    params.push_back(clipBorder("clip_object_border"));
    return withResampling(std::move(params));
}

void planPad(StageContext& stage) {
    const ImageInfo& image = stage.image();
    std::array size{image.width, image.height};
    if (stage.args.flag("pad_to_square"))
        size.fill(std::ranges::max(size));
    if (!stage.args["size_divisor"].isNull())
        for (const int divisor = stage.args.whole("size_divisor"); int& side : size)
            side = (side + divisor - 1) / divisor * divisor;
    else if (!stage.args["size"].isNull())
        size = pairIn(stage.args, "size");
    const std::string& mode = stage.args.text("padding_mode");
    op::Pad forImage{.right = std::max(0, size[0] - image.width),
                     .bottom = std::max(0, size[1] - image.height),
                     .border = mode == "constant"  ? op::Border::Constant
                               : mode == "edge"    ? op::Border::Replicate
                               : mode == "reflect" ? op::Border::Reflect101
                                                   : op::Border::Reflect};
    op::Pad forMasks = forImage;
    const Value& given = stage.args["pad_val"];
    const Value& value = given.isMap() ? given["img"] : given;
    // A float is not repeated for the channels, and OpenCV then fills only the first.
    forImage.fill = value.isNumber() && !value.isInteger()
                        ? PerChannel{static_cast<float>(value.number())}
                        : colourIn(value);
    forMasks.fill = colourIn(given.find("seg") ? given["seg"] : Value(255));
    keepLabels(stage);
    stage.move(forImage, forMasks, withoutReflections);
}

void planFlip(StageContext& stage) {
    if (!stage.args["swap_seg_labels"].isNull() && libraryOf(stage.type()) != "mmdet")
        notReproduced(stage, "“swap_seg_labels”");
    const op::Flip flip = drawFlip(stage);
    keepLabels(stage);
    stage.move(flip, flip, [](Motion& motion) { motion.keypoints = motion.boxes; });
}

void planExpand(StageContext& stage) {
    const double ratio = stage.draws.uniform("ratio", stage.args.range("ratio_range"));
    const auto sidesOf = [&](std::string_view draw, int length) {
        const int added = std::max(0, rounded(std::trunc(length * ratio)) - length);
        const int before =
            std::clamp<double>(stage.draws.uniform(draw, {0, length * ratio - length}), 0, added);
        return std::pair(before, added - before);
    };
    const auto [left, right] = sidesOf("left", stage.image().width);
    const auto [top, bottom] = sidesOf("top", stage.image().height);
    op::Pad forImage{left, top, right, bottom};
    op::Pad forMasks = forImage;
    forImage.fill = colourIn(stage.args["mean"]);
    if (stage.args.flag("to_rgb"))
        std::swap(forImage.fill[0], forImage.fill[2]);
    for (float& value : forImage.fill)
        value = isFloat(stage.image().dtype) ? value : std::trunc(value);
    forMasks.fill = colourIn(stage.args["seg_ignore_label"]);
    keepLabels(stage);
    stage.move(forImage, forMasks);
}

void planAffine(StageContext& stage) {
    if (stage.surelyPasses(Target::Mask))
        stage.fail("unsupported-labels",
                   "Training passes masks, on which mmdet's RandomAffine raises.");
    const auto [borderX, borderY] = pairIn(stage.args, "border");
    const int width = stage.image().width + 2 * borderX;
    const int height = stage.image().height + 2 * borderY;
    const double angle = radians(drawWithin(stage, "angle", "max_rotate_degree"));
    const double scale = stage.draws.uniform("scale", stage.args.range("scaling_ratio_range"));
    const op::Affine shear{
        .xy = std::tan(radians(drawWithin(stage, "shear_x", "max_shear_degree"))),
        .yx = std::tan(radians(drawWithin(stage, "shear_y", "max_shear_degree")))};
    const double x = drawWithin(stage, "shift_x", "max_translate_ratio") * width;
    const double y = drawWithin(stage, "shift_y", "max_translate_ratio") * height;
    const op::Affine matrix =
        op::Affine::shift(x, y) * shear * turnedBy(angle) * op::Affine::scale(scale, scale);
    keepLabels(stage);
    warpPoints(stage, {{matrix},
                       width,
                       height,
                       op::Interpolation::Linear,
                       op::Border::Constant,
                       colourIn(stage.args["border_val"])});
    keepBoxesInside(stage, stage.args.flag("bbox_clip_border"));
}

Transform resizeTransform() {
    Param scale = optional(sides("scale", pairOf(1333, 800), scaleOrder));
    scale.startsSet = true;
    Param factor = optional(pair("scale_factor", 1.0, {0.1, 4}, "One factor, or [width, height]."));
    factor.lengths = {1, 2};
    factor.needsFloats = true;
    Transform transform =
        defined("mmcv.Resize", family, "Resizes to a size, or by a factor.",
                withResizing({scale, factor}, false), planResize, {}, Moves::Labels);
    transform.review = [](const Args& args) {
        return invalidIf(args["scale"].isNull() && args["scale_factor"].isNull(),
                         "One of “scale” and “scale_factor” must be set.");
    };
    return transform;
}

Transform randomResize() {
    Param scale =
        required(sides("scale", pairOf(1024, 1024),
                       "A size that “ratio_range” scales, or two sizes to draw between."));
    scale.lengths = {2};
    scale.isOtherForm = [](const Value& value) {
        return value.list().size() == 2 && std::ranges::all_of(value.list(), isSize);
    };
    Param ratios = optional(
        openRange("ratio_range", pairOf(0.5, 2.0), {0.1, 3}, "ratio", "The factor on “scale”."));
    ratios.startsSet = true;
    Transform transform = defined("mmcv.RandomResize", family, "Resizes to a random size.",
                                  withResizing({scale, ratios}, true), planRandomResize,
                                  {"width", "height"}, Moves::Labels);
    transform.review = [](const Args& args) {
        return invalidIf(!args["scale"].list()[0].isList() && args["ratio_range"].isNull(),
                         "A single “scale” needs a “ratio_range”.");
    };
    return transform;
}

Transform padTransform() {
    Param divisor =
        optional(wholeNumber("size_divisor", 32, {1, 128}, "The sides become multiples of this."));
    divisor.startsSet = true;
    divisor.excludes = "size";
    Param size = optional(sides("size", pairOf(640, 640), "[width, height]."));
    size.excludes = "size_divisor";
    Transform transform = defined(
        "mmcv.Pad", family, "Pads on the right and below.",
        {size, divisor, flag("pad_to_square", false, "Pads the shorter side to the longer."),
         keptArgument("pad_val", Value::Map{{"img", 0}, {"seg", 255}},
                      "A number, or a map such as {img: [114, 114, 114], seg: 255}."),
         oneOfTexts("padding_mode", {"constant", "edge", "reflect", "symmetric"},
                    "What fills the border.")},
        planPad, {}, Moves::Labels);
    transform.schema.params[3].innerTuples = true;
    transform.review = [](const Args& args) {
        return invalidIf(args.flag("pad_to_square")
                             ? !args["size"].isNull()
                             : args["size"].isNull() && args["size_divisor"].isNull(),
                         "Give either “size”, or “size_divisor” and “pad_to_square”.");
    };
    return transform;
}

} // namespace

std::vector<Transform> sizes() {
    std::vector<Param> flipping = flipParams();
    flipping[0] = required(flipping[0]);
    flipping.push_back(keptArgument("swap_seg_labels", Value(),
                                    "Pairs of classes that change places; mmdet ignores it."));
    Transform flip = defined("mmcv.RandomFlip", "Geometry",
                             "Mirrors the image; left and right keypoints are not swapped.",
                             flipping, planFlip, {}, Moves::Labels);
    flip.review = reviewFlip;
    const Param scales{
        .name = "scales",
        .kind = Kind::Data,
        .initial = Value::List{pairOf(1333, 640), pairOf(1333, 800)},
        .required = true,
        .innerTuples = true,
        .fault =
            [](const Value& value) {
                const auto isScale = [](const Value& each) { return isSide(each) || isSize(each); };
                return !value.list().empty() && std::ranges::all_of(value.list(), isScale)
                           ? std::string()
                           : "must be a list of sizes, such as [[1333, 640], [1333, 800]]";
            },
        .help = fmt("Each is {}", scaleOrder)};
    return {
        resizeTransform(),
        renamed(resizeTransform(), "mmdet.Resize"),
        randomResize(),
        defined("mmcv.RandomChoiceResize", family, "Resizes to one of several sizes.",
                withResizing({scales}, true), planChoiceResize, {"index"}, Moves::Labels),
        padTransform(),
        renamed(padTransform(), "mmdet.Pad"),
        flip,
        renamed(flip, "mmdet.RandomFlip"),
        renamed(flip, "mmseg.RandomFlip"),
        defined(
            "mmdet.Expand", family, "Places the image somewhere on a larger canvas.",
            {colour("mean", Value::tuple({0, 0, 0}), "The canvas's colour."),
             flag("to_rgb", true, "Reverses the order of that colour."),
             openRange("ratio_range", pairOf(1, 4), {1, 4}, "ratio", "The factor on the sides."),
             optional(wholeNumber("seg_ignore_label", 255, {0, 255},
                                  "The canvas's class in class masks.")),
             probability("prob", 0.5)},
            planExpand, {"left", "top"}, Moves::Labels),
        defined("mmdet.RandomAffine", "Geometry",
                "Scales, turns, shears and shifts about the top left corner.",
                {delta("max_rotate_degree", 10.0, 180, {"angle"}, "The largest turn."),
                 delta("max_translate_ratio", 0.1, 1, {"shift_x", "shift_y"},
                       "The largest shift, as a share of the side."),
                 openRange("scaling_ratio_range", pairOf(0.5, 1.5), {0.1, 3}, "scale", "The zoom."),
                 delta("max_shear_degree", 2.0, 45, {"shear_x", "shear_y"}, "The largest slant."),
                 pair("border", pairOf(0, 0), {-1024, 128},
                      "Added to each side, as [x, y]; after Mosaic, minus half of its size."),
                 colour("border_val", Value::tuple({114, 114, 114}),
                        "What fills the area outside the image."),
                 clipBorder()},
                planAffine, {}, Moves::Labels)};
}

} // namespace auglens::openmmlab
