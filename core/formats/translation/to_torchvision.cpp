#include "core/formats/translation/translator.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"

#include <algorithm>
#include <cmath>

namespace auglens::translation {
namespace {

using Stages = std::vector<Stage>;

Stage made(std::string_view name, Value::Map args = {}, Stages stages = {}) {
    return {
        .type = fmt("torchvision.{}", name), .args = std::move(args), .stages = std::move(stages)};
}

Stages withChance(Stages stages, double p) {
    Stage& first = stages.front();
    const Transform* transform = findTransform(first.type);
    const bool hasOwn = transform && transform->schema.param("p") &&
                        transform->schema.gating != Schema::Gating::Never;
    if (stages.size() == 1 && hasOwn && !first.args.find("p") &&
        libraryOf(first.type) == "torchvision") {
        first.args.set("p", p);
        return stages;
    }
    return p >= 1 ? std::move(stages) : Stages{made("RandomApply", {{"p", p}}, std::move(stages))};
}

/// One stage for each of the source's.
Stages oneEach(const Source& source) {
    Stages stages;
    for (const Stages& each : source.children)
        stages.push_back(each.empty()       ? made("Identity")
                         : each.size() == 1 ? each[0]
                                            : made("Compose", {}, each));
    return stages;
}

Stages compose(Source& source) {
    Stages stages = source.allChildren();
    if (!source.args["bbox_params"].isNull()) {
        const Args boxes = source.args.record("bbox_params");
        const double side = std::max({1.0, boxes.number("min_width"), boxes.number("min_height")});
        stages.push_back(
            made("SanitizeBoundingBoxes",
                 {{"min_size", side}, {"min_area", std::max(1.0, boxes.number("min_area"))}}));
        source.differs(fmt(
            "boxes are XYXY pixels, and are filtered once at the end, from {:g} px on either side",
            side));
        source.differsIf(boxes.number("min_visibility") > 0,
                         "there is no “min_visibility”, so barely visible boxes stay");
        source.differsIf(!boxes["max_accept_ratio"].isNull(), "there is no “max_accept_ratio”");
    }
    source.differsIf(!source.args["keypoint_params"].isNull() &&
                         source.args.record("keypoint_params").flag("remove_invisible"),
                     "keypoints outside the image stay");
    source.differsIf(!source.args["additional_targets"].map().empty(),
                     "further targets must be wrapped in tv_tensors");
    return stages;
}

Stages oneOf(Source& source) {
    Value::List weights;
    for (const ResolvedStage& child : resolveStages({.stages = source.stage.stages}))
        if (child.depth == 0)
            weights.emplace_back(child.p);
    return weights.empty() ? Stages()
                           : Stages{made("RandomChoice", {{"p", weights}}, oneEach(source))};
}

Stages oneOrOther(Source& source) {
    Stages stages = oneEach(source);
    if (stages.size() < 2)
        return stages;
    const double p = source.args.number("p");
    return {made("RandomChoice", {{"p", Value::List{p, tidy(1 - p)}}},
                 {stages.front(), stages.back()})};
}

template <bool keepsOrder>
Stages someOf(Source& source) {
    const int count = source.args.whole("n");
    if (count == 0 || source.children.empty())
        return {};
    if (count == 1)
        return {made("RandomChoice", {}, oneEach(source))};
    Source::impossibleIf(source.args.flag("replace") || count < std::ssize(source.children),
                         "unless it picks one stage, or all");
    return keepsOrder ? source.allChildren() : Stages{made("RandomOrder", {}, oneEach(source))};
}

Stages resizing(Source& source, Stage stage) {
    const int mode = source.args.whole("interpolation");
    constexpr std::array names{"nearest", "bilinear", "bicubic",      "bilinear",
                               "lanczos", "bilinear", "nearest-exact"};
    const bool averages = mode == 3 || mode == 4 || !source.args["area_for_downscale"].isNull();
    stage.args.set("interpolation", names[mode]);
    stage.args.set("antialias", averages);
    source.differs(
        averages ? "another filter averages the pixels"
                 : "rounding differs, and in a few rows and columns another pixel is the nearest");
    source.differsIf(source.args.whole("mask_interpolation") != 0, "masks take the nearest pixel");
    return {std::move(stage)};
}

template <bool isLongest>
Stages maxSize(Source& source) {
    const std::vector<double> sizes = source.args.numbers("max_size");
    Source::impossibleIf(sizes.size() != 1, "unless it has one “max_size”");
    source.differs("the other side is rounded down");
    const Value size = tidy(sizes[0]);
    return resizing(source, isLongest ? made("Resize", {{"size", Value()}, {"max_size", size}})
                                      : made("Resize", {{"size", size}}));
}

Value sizeOf(const Args& args) {
    return auglens::pairOf(args["height"], args["width"]);
}

void setFill(const Source& source, Stage& stage) {
    const Value& fill = source.args["fill"];
    const Value& forMasks = source.args["fill_mask"];
    if (fill != forMasks || fill.isList())
        stage.args.set("fill",
                       Value::Map{{"Image", fill}, {"Mask", source.args.numbers("fill_mask")[0]}});
    else if (fill != Value(0))
        stage.args.set("fill", fill);
}

Stages padding(Source& source, Stage stage) {
    const int border = source.args.whole("border_mode");
    Source::impossibleIf(border == 3, "with a wrapping border");
    if (border == 0)
        setFill(source, stage);
    else
        stage.args.set("padding_mode", border == 1   ? "edge"
                                       : border == 2 ? "symmetric"
                                                     : "reflect");
    source.differsIf(border != 0, "this border raises on boxes and keypoints");
    return {std::move(stage)};
}

Stages randomCrop(Source& source) {
    Stage stage = made("RandomCrop", {{"size", sizeOf(source.args)}});
    if (!source.args.flag("pad_if_needed"))
        return {stage};
    stage.args.set("pad_if_needed", true);
    source.differs("a small image lands anywhere in the padding");
    return padding(source, stage);
}

Stages warping(Source& source, Stage stage) {
    const int mode = source.args.whole("interpolation");
    stage.args.set("interpolation", mode == 0 ? "nearest" : "bilinear");
    setFill(source, stage);
    source.differs(warpsDiffer);
    source.differsIf(mode == 2 || mode == 4, "the interpolation is bilinear");
    source.differsIf(source.args.whole("border_mode") != 0, "the border is constant");
    source.differsIf(source.args.text("rotate_method") == "ellipse",
                     "a turned box encloses its corners");
    return {std::move(stage)};
}

/// RandomAffine turns clockwise.
Stage affineOf(Range degrees, Range scale, Range shiftX, Range shiftY) {
    Source::impossibleIf(!isSymmetric(shiftX) || !isSymmetric(shiftY) ||
                             std::max(shiftX.high, shiftY.high) > 1,
                         "unless it shifts equally far both ways");
    Stage stage = made("RandomAffine", {{"degrees", pairOf(negated(degrees))}});
    if (shiftX.high > 0 || shiftY.high > 0)
        stage.args.set("translate", pairOf({shiftX.high, shiftY.high}));
    if (scale != Range{1, 1})
        stage.args.set("scale", pairOf(scale));
    return stage;
}

Stages affine(Source& source) {
    const Args& args = source.args;
    const auto shift = [&](const char* name, Axis axis) {
        return args[name].isNull() ? Range() : args.range(name, axis);
    };
    const Range scale = args.range("scale");
    Source::impossibleIf(args.flag("fit_output"), "with “fit_output”");
    Source::impossibleIf(shift("translate_px", Axis::X) != Range() ||
                             shift("translate_px", Axis::Y) != Range(),
                         "with “translate_px”");
    Source::impossibleIf(scale != args.range("scale", Axis::Y), "with a scale for each axis");
    Stage stage = affineOf(args.range("rotate"), scale, shift("translate_percent", Axis::X),
                           shift("translate_percent", Axis::Y));
    if (const Range x = args.range("shear"), y = args.range("shear", Axis::Y);
        x != Range() || y != Range()) {
        stage.args.set("shear", scaled({x.low, x.high, y.low, y.high}, 1));
        source.differs("the shear comes before the turn");
    }
    source.differsIf(scale.low != scale.high && !args.flag("keep_ratio"),
                     "both axes get the same scale");
    source.differsIf(args.flag("balanced_scale"), "the scale is uniform over its range");
    return warping(source, stage);
}

Stages shiftScaleRotate(Source& source) {
    const Args& args = source.args;
    const auto shift = [&](const char* name) {
        return args.range(args[name].isNull() ? "shift_limit" : name);
    };
    const Range zoom = args.range("scale_limit");
    source.differsIf(zoom.low != zoom.high, "both axes get the same scale");
    return warping(source, affineOf(args.range("rotate_limit"), {1 + zoom.low, 1 + zoom.high},
                                    shift("shift_limit_x"), shift("shift_limit_y")));
}

Stages quarterTurns(Source& source) {
    Stages turns{made("Identity")};
    for (const double degrees : {90, 180, 270})
        turns.push_back(
            made("RandomRotation", {{"degrees", pairOf({degrees, degrees})}, {"expand", true}}));
    source.differs("keypoints land a pixel apart");
    return {made("RandomChoice", {}, turns)};
}

/// A range of offsets, as factors about 1.
Value aboutOne(Range range, double unit) {
    return pairOf({std::max(0.0, 1 + range.low / unit), std::max(0.0, 1 + range.high / unit)});
}

Stages hueSaturationValue(Source& source) {
    const Range hue = source.args.range("hue_shift_limit");
    source.differs(
        "saturation and value are multiplied instead of shifted, by as much at full strength");
    return {
        made("ColorJitter", {{"brightness", aboutOne(source.args.range("val_shift_limit"), 255)},
                             {"saturation", aboutOne(source.args.range("sat_shift_limit"), 255)},
                             {"hue", pairOf({std::clamp(hue.low / 180, -0.5, 0.5),
                                             std::clamp(hue.high / 180, -0.5, 0.5)})}})};
}

Stages posterize(Source& source) {
    Source::impossibleIf(source.args["num_bits"].list().size() > 2,
                         "with a range for each channel");
    const Range bits = source.args.range("num_bits");
    if (bits.low == bits.high)
        return {made("RandomPosterize", {{"bits", tidy(bits.low)}})};
    Stages each;
    for (int count = static_cast<int>(bits.low); count <= bits.high; ++count)
        each.push_back(made("RandomPosterize", {{"bits", count}, {"p", 1}}));
    return {made("RandomChoice", {}, each)};
}

Stages gaussianBlur(Source& source) {
    const Range sigma = source.args.range("sigma_limit");
    const int largest = static_cast<int>(source.args.range("blur_limit").high);
    source.differs("the kernel always has the largest size");
    return {made(
        "GaussianBlur",
        {{"kernel_size",
          largest > 0 ? largest | 1 : 2 * static_cast<int>(std::min(3.5 * sigma.high, 1e6)) + 1},
         {"sigma", pairOf({std::max(sigma.low, 1e-3), sigma.high})}})};
}

Stages erasing(Source& source) {
    const Value& fill = source.args["fill"];
    Source::impossibleIf(fill.isText(), fmt("with the fill {}", brief(fill)));
    const Range ratio = source.args.range("ratio");
    const Range scale = source.args.range("scale");
    source.differs("the ratio is drawn on a log scale, and labels stay as they are");
    return {made("RandomErasing",
                 {{"scale", pairOf({std::min(1.0, scale.low), std::min(1.0, scale.high)})},
                  {"ratio", pairOf({1 / ratio.high, 1 / ratio.low})},
                  {"value", fill}})};
}

Stage toFloats(Source& source) {
    source.white = 1;
    return made("ToDtype", {{"dtype", "float32"}, {"scale", true}});
}

Stages normalize(Source& source) {
    Source::impossibleIf(source.args.text("normalization") != "standard",
                         "where it measures each image");
    const double factor = source.args.number("max_pixel_value") / source.white;
    const Stage normalised =
        made("Normalize", {{"mean", scaled(source.args.numbers("mean"), factor)},
                           {"std", scaled(source.args.numbers("std"), factor)}});
    return source.white == 1 ? Stages{normalised} : Stages{toFloats(source), normalised};
}

Stages close(Source& source, const char* difference, Stage stage) {
    source.differs(difference);
    return {std::move(stage)};
}

const Direction& direction() {
    static const Direction rules{
        "albumentations",
        "torchvision",
        {{"Compose", compose},
         {"Sequential", [](Source& source) { return source.allChildren(); }},
         {"OneOf", oneOf},
         {"OneOrOther", oneOrOther},
         {"SomeOf", someOf<true>},
         {"RandomOrder", someOf<false>},
         {"NoOp", [](Source&) { return Stages(); }},
         {"ToTensorV2", [](Source&) { return Stages(); }}, // the result is a tensor anyway
         {"HorizontalFlip", [](Source&) { return Stages{made("RandomHorizontalFlip")}; }},
         {"VerticalFlip", [](Source&) { return Stages{made("RandomVerticalFlip")}; }},
         {"InvertImg", [](Source&) { return Stages{made("RandomInvert")}; }},
         {"ChannelShuffle", [](Source&) { return Stages{made("RandomChannelPermutation")}; }},
         {"Resize",
          [](Source& source) {
              return resizing(source, made("Resize", {{"size", sizeOf(source.args)}}));
          }},
         {"SmallestMaxSize", maxSize<false>},
         {"LongestMaxSize", maxSize<true>},
         {"RandomResizedCrop",
          [](Source& source) {
              return resizing(source, made("RandomResizedCrop", {{"size", source.args["size"]},
                                                                 {"scale", source.args["scale"]},
                                                                 {"ratio", source.args["ratio"]}}));
          }},
         {"CenterCrop",
          [](Source& source) {
              return close(source,
                           "an odd margin may put the window a pixel further on, and a small image "
                           "is padded with 0",
                           made("CenterCrop", {{"size", sizeOf(source.args)}}));
          }},
         {"RandomCrop", randomCrop},
         {"Pad",
          [](Source& source) {
              return padding(source, made("Pad", {{"padding", source.args["padding"]}}));
          }},
         {"Rotate",
          [](Source& source) {
              Source::impossibleIf(source.args.flag("crop_border"), "with “crop_border”");
              return warping(source, made("RandomRotation",
                                          {{"degrees", pairOf(source.args.range("limit"))}}));
          }},
         {"Affine", affine},
         {"ShiftScaleRotate", shiftScaleRotate},
         {"RandomRotate90", quarterTurns},
         {"D4",
          [](Source& source) {
              return Stages{quarterTurns(source)[0], made("RandomHorizontalFlip", {{"p", 0.5}})};
          }},
         {"ColorJitter",
          [](Source& source) {
              Value::Map args;
              for (const char* name : {"brightness", "contrast", "saturation", "hue"})
                  args.emplace_back(name, pairOf(source.args.range(name)));
              return close(source, jitterDiffers, made("ColorJitter", args));
          }},
         {"RandomBrightnessContrast",
          [](Source& source) {
              return close(source,
                           "brightness multiplies instead of adding, and contrast is about the "
                           "mean instead of black",
                           made("ColorJitter",
                                {{"brightness", aboutOne(source.args.range("brightness_limit"), 1)},
                                 {"contrast", aboutOne(source.args.range("contrast_limit"), 1)}}));
          }},
         {"HueSaturationValue", hueSaturationValue},
         {"ToGray",
          [](Source& source) {
              const int channels = source.args.whole("num_output_channels");
              Source::impossibleIf(source.args.text("method") != "weighted_average" ||
                                       (channels != 1 && channels != 3),
                                   "with this method or these channels");
              return close(source, "the grey is rounded down",
                           channels == 1 ? made("Grayscale") : made("RandomGrayscale"));
          }},
         {"Posterize", posterize},
         {"Solarize",
          [](Source& source) {
              const Range range = source.args.range("threshold_range");
              source.differsIf(range.low != range.high,
                               "the threshold is fixed, at the middle of its range");
              return Stages{made("RandomSolarize", {{"threshold", tidy((range.low + range.high) /
                                                                       2 * source.white)}})};
          }},
         {"Equalize",
          [](Source& source) {
              Source::impossibleIf(!source.args.flag("by_channels"), "without “by_channels”");
              return close(source, "the levels are spread by Pillow's rule",
                           made("RandomEqualize"));
          }},
         {"AutoContrast",
          [](Source& source) {
              Source::impossibleIf(source.args.text("method") != "pil" ||
                                       source.args.number("cutoff") > 0 ||
                                       !source.args["ignore"].isNull(),
                                   "except with the method “pil”, and no “cutoff” or “ignore”");
              return close(source,
                           "white counts as the brightest level, and the result is rounded down",
                           made("RandomAutocontrast"));
          }},
         {"GaussianBlur", gaussianBlur},
         {"Erasing", erasing},
         {"Normalize", normalize},
         {"ToFloat",
          [](Source& source) {
              Source::impossibleIf(!source.args["max_value"].isNull() &&
                                       source.args.number("max_value") != source.white,
                                   "with another “max_value”");
              return Stages{toFloats(source)};
          }},
         {"FromFloat",
          [](Source& source) {
              Source::impossibleIf(!source.args["max_value"].isNull() ||
                                       source.args.text("dtype") != "uint8",
                                   "except to the whole of uint8");
              source.white = 255;
              return close(source, "rounding differs by a level",
                           made("ToDtype", {{"dtype", "uint8"}, {"scale", true}}));
          }}},
        withChance};
    return rules;
}

} // namespace
} // namespace auglens::translation

namespace auglens {

Translation translateToTorchvision(const Pipeline& pipeline) {
    Translation result = translation::translate(pipeline, translation::direction());
    // Albumentations takes arrays, which torchvision would pass over.
    if (!result.grades.empty())
        result.pipeline.stages.insert(result.pipeline.stages.begin(), translation::made("ToImage"));
    assignMissingIds(result.pipeline);
    return result;
}

} // namespace auglens
