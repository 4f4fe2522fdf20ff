#include "core/transforms/albumentations/common.h"

#include "core/support/text.h"
#include "core/transforms/value_ranges.h"

#include <algorithm>

#include <cmath>

namespace auglens::albumentations {
namespace {

Param interpolationParam(std::string name, int initial, Resampler resampler, std::string help) {
    std::vector<Choice> choices{
        {0, "nearest"}, {1, "linear"}, {2, "cubic"}, {3, "area"}, {4, "Lanczos"}};
    if (resampler == Resampler::Resize)
        choices.append_range(std::vector<Choice>{{5, "linear, exact"}, {6, "nearest, exact"}});
    return {.name = std::move(name),
            .kind = Kind::Choice,
            .initial = initial,
            .choices = std::move(choices),
            .constants = "cv2.INTER_",
            .help = std::move(help)};
}

Range oddFromThree(Range sizes) {
    const auto odd = [](double size) { return std::max(3, static_cast<int>(size)) | 1; };
    const double high = odd(sizes.high);
    return {std::min<double>(odd(sizes.low), high), high};
}

Param areaForDownscale() {
    return {.name = "area_for_downscale",
            .kind = Kind::Choice,
            .choices = {{Value(), "never"}, {"image", "image"}, {"image_mask", "image and mask"}},
            .help = "What switches to area interpolation when it shrinks, which avoids aliasing."};
}

} // namespace

Param side(std::string name, int initial, std::string help) {
    return {.name = std::move(name),
            .initial = initial,
            .required = true,
            .whole = true,
            .limits = {1, unbounded},
            .slider = {1, 1024},
            .unit = "px",
            .help = std::move(help)};
}

Param symmetricRange(std::string name, Range initial, Range slider, std::string draw,
                     std::string help) {
    return {.name = std::move(name),
            .kind = Kind::Range,
            .initial = pairOf(initial.low, initial.high),
            .slider = slider,
            .fromScalar = [](double limit) { return Range{-limit, limit}; },
            .reversed = Param::Reversed::Sorted,
            .draws = {std::move(draw)},
            .help = std::move(help)};
}

Param fromZero(Param param, double most) {
    param.limits = param.scalarLimits = {0, most};
    param.fromScalar = [](double high) { return Range{0, high}; };
    param.reversed = Param::Reversed::Sorted;
    return param;
}

Param blurLimit() {
    return {.name = "blur_limit",
            .kind = Kind::Range,
            .initial = pairOf(3, 7),
            .whole = true,
            .slider = {3, 31},
            .step = 2,
            .unit = "px",
            .fromScalar = [](double most) { return Range{3, most}; },
            .reversed = Param::Reversed::Kept,
            .adjust = oddFromThree,
            .draws = {"kernel"},
            .help = "The side of the window; odd, and at least 3."};
}

int drawKernel(StageContext& stage) {
    const Range sizes = stage.args.range("blur_limit");
    return stage.draws.integer("kernel", static_cast<int>(sizes.low), static_cast<int>(sizes.high),
                               2);
}

Param rangeFromOne(std::string name, Value initial, Range slider, std::string draw,
                   std::string help) {
    Param param = plainRange(std::move(name), std::move(initial), slider, std::move(draw),
                             std::move(help) + " A single number n means 1 to n.");
    param.limits = param.scalarLimits = {1, unbounded};
    param.fromScalar = [](double most) { return Range{1, most}; };
    param.reversed = Param::Reversed::Sorted;
    return param;
}

Transform pixelTransform(std::string family, std::string name, std::string summary,
                         std::vector<Param> params, void (*plan)(StageContext&),
                         std::vector<std::string> draws) {
    return {{.type = "albumentations." + std::move(name),
             .family = std::move(family),
             .summary = std::move(summary),
             .params = std::move(params),
             .draws = std::move(draws)},
            plan};
}

op::Crop placeAtRandom(StageContext& stage, int width, int height) {
    const auto offset = [&](std::string_view name, int room) {
        const double share = std::clamp(stage.draws.uniform(name, {0, 1}), 0.0, 1.0);
        return std::min(static_cast<int>((room + 1) * share), room);
    };
    const int y = offset("top", stage.image().height - height);
    return {offset("left", stage.image().width - width), y, width, height};
}

Param interpolation(Resampler resampler) {
    return interpolationParam("interpolation", 1, resampler, "How the image is resampled.");
}

Param maskInterpolation(Resampler resampler) {
    return interpolationParam("mask_interpolation", 0, resampler,
                              "How masks are resampled. Only “nearest” keeps class ids whole.");
}

std::vector<Param> withResizing(std::vector<Param> params, double p) {
    params.append_range(std::array{interpolation(Resampler::Resize),
                                   maskInterpolation(Resampler::Resize), areaForDownscale(),
                                   probability(p)});
    return params;
}

Param borderMode() {
    return {.name = "border_mode",
            .kind = Kind::Choice,
            .initial = 0,
            .choices = {{0, "constant"},
                        {1, "replicate"},
                        {2, "reflect"},
                        {3, "wrap"},
                        {4, "reflect 101"}},
            .constants = "cv2.BORDER_",
            .help = "What fills the area outside the image."};
}

Param fill() {
    return {.name = "fill",
            .kind = Kind::Numbers,
            .initial = 0,
            .slider = {0, 255},
            .help = "The value of a constant border: one number, or one per channel."};
}

Param fillMask() {
    Param param = fill();
    param.name = "fill_mask";
    param.help = "The class that a constant border has in masks.";
    return param;
}

Param padPosition(std::string name) {
    return oneOfTexts(std::move(name),
                      {"center", "top_left", "top_right", "bottom_left", "bottom_right", "random"},
                      "Where the image lies in the padding.");
}

std::vector<Problem> requireOneOf(const Args& args, std::string_view first,
                                  std::string_view second) {
    if (args[first].isNull() != args[second].isNull())
        return {};
    return {{Severity::Error, "invalid-argument",
             fmt("Exactly one of “{}” and “{}” must be set, and the other null.", first, second)}};
}

PerChannel fillOf(StageContext& stage, std::string_view name) {
    const std::vector<double> values = stage.args.numbers(name);
    if (stage.args[name].isNumber())
        return everyChannel(values[0]);
    if (values.size() > maxChannels)
        stage.fail("wrong-channels",
                   fmt("“{}” has {} numbers, and OpenCV takes at most 4.", name, values.size()));
    PerChannel padded{};
    std::ranges::transform(values, padded.begin(), [](double v) { return static_cast<float>(v); });
    return padded;
}

op::Interpolation maskInterpolationOf(const StageContext& stage) {
    return stage.scope.maskInterpolation.value_or(
        stage.args.as<op::Interpolation>("mask_interpolation"));
}

void resizeTo(StageContext& stage, int width, int height, std::optional<double> scale) {
    const ImageInfo& image = stage.image();
    if (width == image.width && height == image.height && scale.value_or(1) == 1)
        return;
    const bool shrinks = width < image.width || height < image.height;
    const std::string area =
        stage.args.has("area_for_downscale") ? stage.args.text("area_for_downscale") : "";
    op::Resize forImage{width, height, stage.args.as<op::Interpolation>("interpolation")};
    op::Resize forMasks{width, height, maskInterpolationOf(stage)};
    if (shrinks && !area.empty())
        forImage.interpolation = op::Interpolation::Area;
    if (shrinks && area == "image_mask")
        forMasks.interpolation = op::Interpolation::Area;
    stage.move(forImage, forMasks, [&](Motion& motion) {
        if (scale)
            motion.keypoints = op::Affine::scale(*scale, *scale);
    });
}

op::Pad drawPadding(StageContext& stage, int across, int down, const std::string& position) {
    const auto before = [&](int total, std::string_view draw, std::string_view farSide) {
        if (position == "random")
            return std::clamp(stage.draws.integer(draw, 0, total), 0, total);
        return position == "center" ? total / 2 : position.contains(farSide) ? total : 0;
    };
    const int top = before(down, "pad_top", "bottom");
    const int left = before(across, "pad_left", "right");
    return {left, top, across - left, down - top};
}

void pad(StageContext& stage, op::Pad sides) {
    if (sides == op::Pad{})
        return;
    sides.border = stage.args.as<op::Border>("border_mode");
    op::Pad forMasks = sides;
    sides.fill = fillOf(stage, "fill");
    forMasks.fill = fillOf(stage, "fill_mask");
    stage.move(sides, forMasks);
}

void applyInBytes(StageContext& stage, const std::vector<Op>& ops) {
    const DType dtype = stage.image().dtype;
    if (dtype == DType::UInt16)
        stage.giveUp({Severity::Error, "wrong-dtype",
                      "This stage takes uint8 or float images. It multiplies 16-bit values by 255 "
                      "and lets them overflow, which destroys the picture."});
    expectUnitFloats(stage);
    if (dtype != DType::UInt8)
        stage.apply(op::Linear::convert(dtype, DType::UInt8));
    for (const Op& op : ops)
        stage.apply(op);
    if (dtype != DType::UInt8)
        stage.apply(op::Linear::convert(DType::UInt8, DType::Float32));
}

void applyInFloats(StageContext& stage, const Op& op) {
    const DType dtype = stage.image().dtype;
    expectUnitFloats(stage);
    if (dtype != DType::Float32)
        stage.apply(op::Linear::convert(dtype, DType::Float32));
    stage.apply(op);
    if (!isFloat(dtype))
        stage.apply(op::Linear::convert(DType::Float32, dtype));
}

std::vector<float> gaussianKernel(int size, double sigma) {
    if (size < 1 || size > op::maxKernel)
        throw std::length_error(fmt("the kernel is past the limit of {}", op::maxKernel));
    if (sigma > 0 || size > 9)
        return gaussianWeights(size / 2, sigma > 0 ? sigma : 0.15 * size + 0.35);
    const std::array<std::vector<float>, 5> fixed{{{256},
                                                   {64, 128, 64},
                                                   {16, 64, 96, 64, 16},
                                                   {8, 28, 56, 72, 56, 28, 8},
                                                   {4, 13, 30, 51, 60, 51, 30, 13, 4}}};
    std::vector<float> weights = fixed[size / 2];
    for (float& weight : weights)
        weight /= 256;
    return weights;
}

std::vector<int> drawCuts(StageContext& stage, std::string_view draw, int length, int parts) {
    std::vector<int> edges{0};
    for (const int part : stage.draws.permutation(draw, parts))
        edges.push_back(edges.back() + length / parts + (part < length % parts ? 1 : 0));
    return edges;
}

Transform spatialTransform(std::string family, std::string name, std::string summary,
                           std::vector<Param> params, void (*plan)(StageContext&),
                           std::vector<std::string> draws) {
    Transform transform = pixelTransform(std::move(family), std::move(name), std::move(summary),
                                         std::move(params), plan, std::move(draws));
    transform.schema.touches = allTargets();
    return transform;
}

} // namespace auglens::albumentations
