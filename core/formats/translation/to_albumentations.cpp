#include "core/formats/translation/translator.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"
#include "core/transforms/torchvision/common.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace auglens::translation {
namespace {

using Stages = std::vector<Stage>;
using op::Interpolation;

Stage made(std::string_view name, Value::Map args = {}, Stages stages = {}) {
    return {.type = fmt("albumentations.{}", name),
            .args = std::move(args),
            .stages = std::move(stages)};
}

/// One stage whose own `p` is this, and which runs for certain once that has let it.
Stage asOne(Stages stages, double p) {
    const bool isPlain =
        stages.size() == 1 && stages[0].stages.empty() && stages[0].args["p"] == Value(1);
    Stage one = stages.empty() ? made("NoOp")
                : isPlain      ? stages[0]
                               : made("Sequential", {}, std::move(stages));
    one.args.set("p", tidy(p));
    return one;
}

Stages withChance(Stages stages, double p) {
    for (Stage& stage : stages)
        if (!stage.args.find("p") && libraryOf(stage.type) == "albumentations")
            stage.args.set("p", 1);
    return p >= 1 ? std::move(stages) : Stages{asOne(std::move(stages), p)};
}

Stages randomChoice(Source& source) {
    std::vector<double> weights = source.args.numbers("p");
    weights.resize(source.children.size(), 1);
    normaliseWeights(source.args, weights);
    Stages options;
    for (std::size_t place = 0; place < weights.size(); ++place)
        options.push_back(asOne(source.children[place], weights[place]));
    return {made("OneOf", {}, options)};
}

Stages randomOrder(Source& source) {
    Stages stages;
    for (const Stages& each : source.children)
        stages.push_back(each.size() == 1 ? each[0] : asOne(each, 1));
    return {made("RandomOrder", {{"n", stages.size()}}, stages)};
}

Value::Map sidesOf(const Args& args) {
    const std::vector<double> size = args.numbers("size");
    return {{"height", tidy(size.front())}, {"width", tidy(size.back())}};
}

Stages resizing(Source& source, Stage stage) {
    const Interpolation mode = torchvision::interpolationOf(source.args);
    const bool antialiases = source.args["antialias"] == Value(true) &&
                             mode != Interpolation::Nearest && mode != Interpolation::NearestExact;
    if (mode != Interpolation::Linear)
        stage.args.set("interpolation", static_cast<int>(mode));
    if (antialiases)
        stage.args.set("area_for_downscale", "image");
    source.differs(
        antialiases
            ? "averaging by area takes the place of the antialiasing filter"
            : "rounding differs, and in a few rows and columns another pixel is the nearest");
    return {std::move(stage)};
}

Stages resize(Source& source) {
    const std::vector<double> size = source.args.numbers("size");
    if (size.size() == 2)
        return resizing(source, made("Resize", sidesOf(source.args)));
    Source::impossibleIf(!size.empty() && !source.args["max_size"].isNull(),
                         "with both “size” and “max_size”");
    source.differs("the other side is rounded to the nearest pixel");
    return resizing(source, size.empty()
                                ? made("LongestMaxSize", {{"max_size", source.args["max_size"]}})
                                : made("SmallestMaxSize", {{"max_size", tidy(size[0])}}));
}

Stage withFill(const Source& source, Stage stage) {
    for (const auto& [kind, name] : {std::pair("Image", "fill"), std::pair("Mask", "fill_mask")}) {
        Value fill = torchvision::entryFor(source.args["fill"], kind);
        if (fill.list().size() == 1)
            fill = Value(fill.list()[0]);
        if (!fill.isNull() && fill != Value(0) &&
            (fill.isNumber() || name == std::string_view("fill")))
            stage.args.set(name, fill);
    }
    return stage;
}

Stage withBorder(const Source& source, Stage stage) {
    const std::string& mode = source.args.text("padding_mode");
    if (mode == "constant")
        return withFill(source, std::move(stage));
    stage.args.set("border_mode", mode == "edge" ? 1 : mode == "symmetric" ? 2 : 4);
    return stage;
}

Stages pad(Source& source) {
    const std::vector<double> sides = source.args.numbers("padding");
    if (sides.empty())
        return {};
    Source::impossibleIf(std::ranges::min(sides) < 0, "with a negative padding");
    return {withBorder(
        source,
        made("Pad", {{"padding", sides.size() == 1 ? tidy(sides[0]) : source.args["padding"]}}))};
}

Stages randomCrop(Source& source) {
    Stages stages = pad(source);
    stages.push_back(made("RandomCrop", sidesOf(source.args)));
    if (source.args.flag("pad_if_needed")) {
        stages.back().args.set("pad_if_needed", true);
        stages.back().args.set("pad_position", "random");
        stages.back() = withBorder(source, stages.back());
    }
    return stages;
}

Stages warping(Source& source, Stage stage) {
    Source::impossibleIf(!source.args["center"].isNull(), "with a “center”");
    stage.args.set("interpolation", static_cast<int>(torchvision::interpolationOf(source.args)));
    source.differs(warpsDiffer);
    return {withFill(source, std::move(stage))};
}

Stages rotation(Source& source) {
    const Value degrees = pairOf(source.args.range("degrees"));
    source.differsIf(source.args.flag("expand"), "the result is a pixel or two larger");
    return warping(source, source.args.flag("expand")
                               ? made("Affine", {{"rotate", degrees}, {"fit_output", true}})
                               : made("Rotate", {{"limit", degrees}}));
}

Stages affine(Source& source) {
    const Args& args = source.args;
    // RandomAffine turns clockwise.
    Stage stage = made("Affine", {{"rotate", pairOf(negated(args.range("degrees")))}});
    const auto byAxis = [](Range x, Range y) {
        return Value::Map{{"x", pairOf(x)}, {"y", pairOf(y)}};
    };
    if (const std::vector<double> most = args.numbers("translate"); !most.empty())
        stage.args.set("translate_percent", byAxis({-most[0], most[0]}, {-most[1], most[1]}));
    if (!args["scale"].isNull()) {
        stage.args.set("scale", args["scale"]);
        stage.args.set("keep_ratio", true);
    }
    if (const std::vector<double> shear = args.numbers("shear"); !shear.empty()) {
        stage.args.set("shear", shear.size() == 4
                                    ? byAxis({shear[0], shear[1]}, {shear[2], shear[3]})
                                    : byAxis(args.range("shear"), {}));
        source.differs("the shear comes after the turn");
    }
    return warping(source, stage);
}

/// Only these of the four change anything.
Stage jitter(const Args& args, const std::vector<std::string_view>& wanted) {
    Stage stage = made("ColorJitter");
    for (const std::string_view name : {"brightness", "contrast", "saturation", "hue"})
        stage.args.set(name, args[name].isNull() || !std::ranges::contains(wanted, name)
                                 ? Value(0)
                                 : pairOf(args.range(name)));
    return stage;
}

Stages photometricDistort(Source& source) {
    Stages stages;
    for (const char* name : {"brightness", "contrast", "saturation", "hue"})
        stages.push_back(jitter(source.args, {name}));
    stages.push_back(made("ChannelShuffle"));
    for (Stage& stage : stages)
        stage.args.set("p", source.args["p"]);
    source.differs(jitterDiffers);
    source.differs("contrast always comes second");
    return stages;
}

Stages gaussianBlur(Source& source) {
    const std::vector<double> sizes = source.args.numbers("kernel_size");
    Source::impossibleIf(sizes.front() != sizes.back(), "unless its kernel is square");
    return {made("GaussianBlur", {{"blur_limit", pairOf({sizes[0], sizes[0]})},
                                  {"sigma_limit", pairOf(source.args.range("sigma"))}})};
}

Stages erasing(Source& source) {
    const Value& value = source.args["value"];
    const Range ratio = source.args.range("ratio");
    source.differs("the ratio is uniform over its range, the hole is no larger than fits at every "
                   "ratio, and boxes shrink under the hole");
    source.differsIf(value.isText(), "the noise is uniform from black to white");
    return {made("Erasing", {{"scale", source.args["scale"]},
                             {"ratio", pairOf({1 / ratio.high, 1 / ratio.low})},
                             {"fill", value.list().size() == 1 ? value.list()[0] : value}})};
}

Stages toFloats(Source& source) {
    return std::exchange(source.white, 1) == 1 ? Stages() : Stages{made("ToFloat")};
}

Stages toDtype(Source& source) {
    const std::string dtype = torchvision::entryFor(source.args["dtype"], "Image").text();
    source.differsIf(source.args["dtype"].isMap(), "the labels keep their types");
    if (dtype.empty() || (dtype.ends_with("uint8") && source.white == 255))
        return {};
    Source::impossibleIf(!dtype.ends_with("float32") &&
                             !(dtype.ends_with("uint8") && source.args.flag("scale")),
                         "for this type");
    if (dtype.ends_with("float32"))
        return source.args.flag("scale") ? toFloats(source)
                                         : Stages{made("ToFloat", {{"max_value", 1.0}})};
    source.white = 255;
    source.differs("rounding differs by a level");
    return {made("FromFloat")};
}

Stages close(Source& source, const char* difference, Stage stage) {
    source.differs(difference);
    return {std::move(stage)};
}

Stages nothing(Source&) {
    return {};
}

const Direction& direction() {
    static const Direction rules{
        "torchvision",
        "albumentations",
        {{"Compose", [](Source& source) { return source.allChildren(); }},
         {"RandomApply", [](Source& source) { return source.allChildren(); }},
         {"RandomChoice", randomChoice},
         {"RandomOrder", randomOrder},
         {"Identity", nothing},
         // ToTensorV2 ends the pipeline instead.
         {"ToImage", nothing},
         {"PILToTensor", nothing},
         {"ToPILImage",
          [](Source& source) {
              Source::impossibleIf(source.white != 255, "on floats");
              return Stages();
          }},
         {"ToTensor", toFloats},
         {"ToDtype", toDtype},
         {"Normalize",
          [](Source& source) {
              return Stages{made("Normalize", {{"mean", source.args["mean"]},
                                               {"std", source.args["std"]},
                                               {"max_pixel_value", 1.0}})};
          }},
         {"SanitizeBoundingBoxes",
          [](Source& source) {
              source.differs(
                  "“bbox_params” takes its place, and clips a box that reaches past the image");
              return Stages();
          }},
         {"RandomHorizontalFlip", [](Source&) { return Stages{made("HorizontalFlip")}; }},
         {"RandomVerticalFlip", [](Source&) { return Stages{made("VerticalFlip")}; }},
         {"RandomInvert", [](Source&) { return Stages{made("InvertImg")}; }},
         {"RandomChannelPermutation", [](Source&) { return Stages{made("ChannelShuffle")}; }},
         {"Resize", resize},
         {"RandomResizedCrop",
          [](Source& source) {
              const std::vector<double> size = source.args.numbers("size");
              const Range scale = source.args.range("scale");
              Source::impossibleIf(scale.high > 1, "with a “scale” above 1");
              return resizing(
                  source, made("RandomResizedCrop", {{"size", pairOf({size.front(), size.back()})},
                                                     {"scale", source.args["scale"]},
                                                     {"ratio", source.args["ratio"]}}));
          }},
         {"CenterCrop",
          [](Source& source) {
              Stage stage = made("CenterCrop", sidesOf(source.args));
              stage.args.set("pad_if_needed", true);
              return close(source, "an odd margin may put the window a pixel further back", stage);
          }},
         {"RandomCrop", randomCrop},
         {"Pad", pad},
         {"RandomRotation", rotation},
         {"RandomAffine", affine},
         {"ColorJitter",
          [](Source& source) {
              return close(source, jitterDiffers,
                           jitter(source.args, {"brightness", "contrast", "saturation", "hue"}));
          }},
         {"RandomPhotometricDistort", photometricDistort},
         {"Grayscale",
          [](Source& source) {
              return close(
                  source, "the grey is rounded to nearest",
                  made("ToGray", {{"num_output_channels", source.args["num_output_channels"]}}));
          }},
         {"RandomGrayscale",
          [](Source& source) {
              return close(source, "the grey is rounded to nearest", made("ToGray"));
          }},
         {"RandomPosterize",
          [](Source& source) {
              const double bits = source.args.number("bits");
              Source::impossibleIf(bits == 0, "for 0 bits");
              source.differsIf(source.white != 255, "floats are rounded to 8 bits first");
              return bits == 8 ? Stages() : Stages{made("Posterize", {{"num_bits", tidy(bits)}})};
          }},
         {"RandomSolarize",
          [](Source& source) {
              // Half a level lower, so that rounding cannot move it past a whole one.
              const double threshold = source.args.number("threshold");
              const double share = std::clamp(
                  source.white == 255 ? (std::ceil(threshold) - 0.5) / 255 : threshold, 0.0, 1.0);
              return Stages{made("Solarize", {{"threshold_range", pairOf({share, share})}})};
          }},
         {"RandomEqualize",
          [](Source& source) {
              return close(source, "each level maps a step higher",
                           made("Equalize", {{"mode", "pil"}}));
          }},
         {"RandomAutocontrast",
          [](Source& source) {
              return close(source,
                           "white does not count as the brightest level, and the result is rounded "
                           "to nearest",
                           made("AutoContrast", {{"method", "pil"}}));
          }},
         {"GaussianBlur", gaussianBlur},
         {"RandomErasing", erasing}},
        withChance};
    return rules;
}

/// A person would let Normalize do the scaling.
void foldScalingIntoNormalize(Stages& stages) {
    const auto pair =
        std::ranges::adjacent_find(stages, [](const Stage& first, const Stage& second) {
            return first.type == "albumentations.ToFloat" && first.args == Value::Map{{"p", 1}} &&
                   second.type == "albumentations.Normalize" && second.args["p"] == Value(1) &&
                   second.args["max_pixel_value"] == Value(1);
        });
    if (pair != stages.end())
        stages.erase(pair)->args.erase("max_pixel_value");
}

/// Albumentations must be told of the labels that torchvision finds by their types.
Value labelSettings(const Pipeline& pipeline) {
    const std::vector<Target> labels =
        InputSpec::from(pipeline.input).labels.value_or(std::vector<Target>());
    const Value plain = Value::Map{
        {"format", "pascal_voc"}, {"label_fields", Value::List{"labels"}}, {"clip", true}};
    Value settings = Value::Map();
    if (std::ranges::contains(labels, Target::Boxes))
        settings.set("bbox_params", plain);
    for (const ResolvedStage& each : resolveStages(pipeline)) {
        if (each.stage->type != "torchvision.SanitizeBoundingBoxes" || !each.refusal.empty())
            continue;
        const Args args(each.transform->schema.params, each.stage->args);
        Value boxes = plain;
        boxes.set("min_area", args["min_area"]);
        boxes.set("min_width", args["min_size"]);
        boxes.set("min_height", args["min_size"]);
        settings.set("bbox_params", boxes);
    }
    if (std::ranges::contains(labels, Target::Keypoints))
        settings.set("keypoint_params", Value::Map{{"format", "xy"}, {"remove_invisible", false}});
    return settings;
}

} // namespace
} // namespace auglens::translation

namespace auglens {

Translation translateToAlbumentations(const Pipeline& pipeline) {
    using namespace translation;
    Translation result = translate(pipeline, direction());
    if (result.grades.empty())
        return result;
    Stages& top = result.pipeline.stages;
    const bool hasRoot = top.size() == 1 && top[0].type == "albumentations.Compose";
    Stages& stages = hasRoot ? top[0].stages : top;
    if (InputSpec::from(pipeline.input).color != ColorMode::Unchanged)
        foldScalingIntoNormalize(stages);
    std::erase_if(stages,
                  [](const Stage& stage) { return stage.type == "albumentations.ToTensorV2"; });
    stages.push_back(made("ToTensorV2"));
    // The library warns of label settings that no stage has a use for.
    bool touchesLabels = false;
    forEachStage(stages, [&](const Stage& stage) {
        const Transform* transform = findTransform(stage.type);
        touchesLabels |=
            !transform || transform->schema.movesPixels() || stage.type == "albumentations.Erasing";
    });
    if (const Value settings = labelSettings(pipeline);
        !settings.map().empty() && touchesLabels && !hasRoot)
        top = {made("Compose", settings.map(), top)};
    assignMissingIds(result.pipeline);
    return result;
}

} // namespace auglens
