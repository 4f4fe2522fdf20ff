#include "core/support/text.h"
#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"
#include "core/transforms/value_ranges.h"

#include <algorithm>

namespace auglens::albumentations {
namespace {

/// An argument times max_pixel_value. Of too few numbers, the library uses the first.
PerChannel inPixelUnits(StageContext& stage, std::string_view name) {
    const std::vector<double> values = stage.args.numbers(name);
    const auto channels = static_cast<std::size_t>(stage.image().channels);
    const bool tooFew = values.size() < channels;
    if (tooFew && values.size() > 1)
        stage.report(
            Severity::Warning, "wrong-channels",
            fmt("“{}” has {} numbers for {} channels, so the library uses the first for all.", name,
                values.size(), channels));
    PerChannel result = everyChannel(1);
    for (std::size_t channel = 0; channel < channels; ++channel)
        result[channel] = static_cast<float>(values[tooFew ? 0 : channel]) *
                          static_cast<float>(stage.args.number("max_pixel_value"));
    return result;
}

void normaliseByImage(StageContext& stage, const std::string& mode) {
    const bool stretch = mode.starts_with("min_max");
    const bool perChannel = mode.ends_with("per_channel") && stage.image().channels > 1;
    const bool inBytes = stage.image().dtype == DType::UInt8;
    // Only 8-bit images go through the library's tables; OpenCV's own calls add no epsilon.
    const bool hasEpsilon = inBytes || stretch == perChannel;
    if (inBytes)
        stage.report(
            Severity::Warning, "float64-output",
            fmt("With NumPy 2, “{}” normalisation of an 8-bit image gives float64, which a "
                "float32 model refuses. Cast the result, or use “standard”.",
                mode));
    stage.rescale(op::Measured{.rule = stretch ? op::Measured::Rule::Stretch
                                               : op::Measured::Rule::Standardise,
                               .epsilon = hasEpsilon ? 1e-4 : 0,
                               .perChannel = perChannel,
                               .dtype = inBytes ? DType::Float64 : DType::Float32});
}

void planNormalize(StageContext& stage) {
    if (const std::string& mode = stage.args.text("normalization"); mode != "standard") {
        normaliseByImage(stage, mode);
        return;
    }
    op::Linear linear{.subtract = inPixelUnits(stage, "mean"),
                      .multiply = inPixelUnits(stage, "std")};
    for (float& factor : linear.multiply)
        factor = 1 / factor;
    normalise(stage, linear);
}

std::vector<Problem> reviewNormalize(const Args& args) {
    const bool byZero =
        std::ranges::contains(args.numbers("std"), 0.0) || args.number("max_pixel_value") == 0;
    if (!byZero || args.text("normalization") != "standard")
        return {};
    return {{Severity::Error, "invalid-argument",
             "“std” and “max_pixel_value” must not be 0, because the values are divided by them."}};
}

Transform normalize() {
    return {{.type = "albumentations.Normalize",
             .family = "Tensor",
             .summary = "Subtracts a mean and divides by a deviation, giving floats.",
             .params = {{.name = "mean",
                         .kind = Kind::Numbers,
                         .initial = Value::tuple({0.485, 0.456, 0.406}),
                         .help = "Per channel, as a share of max_pixel_value."},
                        {.name = "std",
                         .kind = Kind::Numbers,
                         .initial = Value::tuple({0.229, 0.224, 0.225}),
                         .slider = {0.01, 1},
                         .help = "Per channel, as a share of max_pixel_value."},
                        {.name = "max_pixel_value",
                         .initial = 255.0,
                         .slider = {1, 255},
                         .help = "White in the input: 255 for 8 bits, 1 for floats."},
                        oneOfTexts("normalization",
                                   {"standard", "image", "image_per_channel", "min_max",
                                    "min_max_per_channel"},
                                   "“standard” uses the numbers above; the others measure each "
                                   "image."),
                        probability(1)}},
            planNormalize,
            reviewNormalize};
}

void planToTensor(StageContext& stage) {
    stage.apply(op::Relayout{Layout::CHW, Storage::Tensor});
    stage.applyToMasks([&](const ImageInfo& mask) {
        const bool turn = stage.args.flag("transpose_mask") && mask.layout == Layout::HWC;
        return op::Relayout{turn ? Layout::CHW : mask.layout, Storage::Tensor};
    });
}

Transform toTensorV2() {
    return {{.type = "albumentations.ToTensorV2",
             .family = "Tensor",
             .summary = "Makes a tensor with the channels first, without changing the values.",
             .params = {flag("transpose_mask", false,
                             "Puts the channels first in masks that have channels."),
                        probability(1)},
             .touches = {Target::Image, Target::Mask}},
            planToTensor};
}

Param maxValue() {
    return {.name = "max_value",
            .nullable = true,
            .slider = {1, 65535},
            .whenSet = 255.0,
            .help = "White among the whole numbers; by default their type's."};
}

float whiteOf(const StageContext& stage, DType dtype) {
    return stage.args["max_value"].isNull() ? fullScale(dtype)
                                            : static_cast<float>(stage.args.number("max_value"));
}

void planToFloat(StageContext& stage) {
    if (isFloat(stage.image().dtype))
        stage.apply(op::Linear{});
    else
        normalise(stage, {.divide = everyChannel(whiteOf(stage, stage.image().dtype))});
}

void planFromFloat(StageContext& stage) {
    if (stage.args.text("dtype") == "uint32" || stage.image().dtype != DType::Float32)
        notReproduced(stage, "uint32, or an input that is not float32");
    const DType dtype = stage.args.text("dtype") == "uint8" ? DType::UInt8 : DType::UInt16;
    op::Linear linear = op::Linear::convert(DType::Float32, dtype);
    linear.multiply = everyChannel(whiteOf(stage, dtype));
    if (linear.multiply[0] == fullScale(dtype))
        expectUnitFloats(stage);
    stage.apply(linear);
}

} // namespace

std::vector<Transform> tensors() {
    return {normalize(), toTensorV2(),
            pixelTransform("Tensor", "ToFloat", "Divides whole numbers into floats from 0 to 1.",
                           {maxValue(), probability(1)}, planToFloat),
            pixelTransform(
                "Tensor", "FromFloat", "Multiplies floats into whole numbers.",
                {oneOfTexts("dtype", {"uint8", "uint16", "uint32"}, "The type of the result."),
                 maxValue(), probability(1)},
                planFromFloat)};
}

} // namespace auglens::albumentations
