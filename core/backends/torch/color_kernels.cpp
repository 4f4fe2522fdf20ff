#include "core/backends/torch/color_kernels.h"

#include "core/backends/torch/histogram_kernels.h"
#include "core/ops/measure.h"
#include "core/ops/noise.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/where.h>

#include <cfloat>
#include <cmath>

namespace auglens::libtorch {
namespace {

Tensor greyOf(const Tensor& image, DType dtype, bool truncates) {
    if (image.size(2) == 1)
        return image;
    if (truncates) {
        Tensor sum = image.new_zeros({});
        for (int channel = 0; const float weight : op::truncatedGreyWeights)
            sum = fusedMulAdd(image.narrow(2, channel++, 1), image.new_full({}, weight), sum);
        return isFloat(dtype) ? sum : sum.floor_();
    }
    constexpr std::array<float, 3> floatWeights{0.299F, 0.587F, 0.114F};
    const Tensor weights = beside(image, isFloat(dtype) ? floatWeights : op::greyWeights);
    const Tensor grey = (image * weights).sum(2, /*keepdim=*/true);
    return isFloat(dtype) ? grey : (grey + 0.5).floor_();
}

struct Hexagon {
    Tensor value;
    Tensor chroma;
    /// The hue in sixths of a turn, times the chroma; from -1 to 5.
    Tensor sixths;
};

Hexagon hexagonOf(const Tensor& rgb) {
    const std::vector<Tensor> planes = rgb.unbind(2);
    const Tensor &r = planes[0], &g = planes[1], &b = planes[2];
    const Tensor value = rgb.amax(2);
    const Tensor chroma = value - rgb.amin(2);
    return {value, chroma,
            at::where(value == r, g - b,
                      at::where(value == g, b - r + 2 * chroma, r - g + 4 * chroma))};
}

/// `sixths` runs from 0 to 6, and `saturation` from 0 to 1.
Tensor rgbOf(const Tensor& sixths, const Tensor& saturation, const Tensor& top) {
    const Tensor whole = sixths.floor();
    const Tensor part = sixths - whole;
    const Tensor sixth = whole.remainder(6);
    const Tensor slope = at::where(sixth.remainder(2) == 1, part, 1 - part);
    const Tensor moving = top * fusedMulAdd(-saturation, slope, top.new_ones({}));
    const Tensor levels = at::stack({top, top * (1 - saturation), moving}, 2);
    // For each sixth of the wheel, which of those three levels red, green and blue take.
    constexpr std::array<std::int64_t, 18> roles{0, 2, 1, 2, 0, 1, 1, 0, 2,
                                                 1, 2, 0, 2, 1, 0, 0, 1, 2};
    const Tensor row = sixth.nan_to_num().to(at::kLong).flatten();
    return levels.gather(2, beside(top, roles).view({6, 3}).index_select(0, row).view_as(levels));
}

Tensor lookUp(const op::Table& table, const Tensor& plane) {
    return beside(plane, table).to(at::kFloat).take(plane.to(at::kLong));
}

/// numerator * round(scale / divisor) in 12-bit fixed point, as OpenCV's 8-bit HSV has it.
Tensor fixedPointRatio(const Tensor& numerator, float scale, const Tensor& divisor) {
    const Tensor factor = (divisor.new_full({}, scale * 4096) / divisor.clamp_min(1)).round_();
    return (numerator * factor * (1.0F / 4096) + 0.5).floor_();
}

} // namespace

Tensor kernel(const op::Linear& linear, const Tensor& image, const ImageInfo& info) {
    // Tensors, not scalars: CUDA divides by a scalar through its reciprocal, which rounds twice.
    const auto values = [&](const PerChannel& all) { return beside(image, all, info.channels); };
    Tensor result = image - values(linear.subtract);
    if (linear.multiply != everyChannel(1))
        result.mul_(values(linear.multiply));
    if (linear.divide != everyChannel(1))
        result.div_(values(linear.divide));
    if (linear.add != everyChannel(0))
        result.add_(values(linear.add));
    if (std::isfinite(linear.low) || std::isfinite(linear.high))
        result.clamp_(linear.low, linear.high);
    if (isFloat(linear.dtype))
        return result;
    return (linear.rounding == op::Rounding::Truncate ? result.trunc_() : result.round_())
        .nan_to_num_();
}

Tensor kernel(const op::Tables& tables, const Tensor& image, const ImageInfo& info) {
    std::vector<float> entries;
    for (const op::Table& table : tables.each)
        entries.insert(entries.end(), table.begin(), table.end());
    const Tensor starts =
        beside(image, std::array<std::int64_t, maxChannels>{0, 256, 512, 768}, info.channels);
    return beside(image, entries)
        .index_select(0, (image.to(at::kLong) + starts).flatten())
        .view(image.sizes());
}

Tensor kernel(const op::Curve& curve, const Tensor& image, const ImageInfo& info) {
    if (curve.shape == op::Curve::Shape::Power)
        return image.abs().pow(curve.value); // as OpenCV has it
    return (fullScale(info.dtype) - image).where(image >= curve.value, image);
}

Tensor kernel(const op::Mix& mix, const Tensor& image, const ImageInfo& info) {
    // Not matmul, which a GPU may do in lower precision.
    return saturated((image.unsqueeze(2) * beside(image, mix.matrix).view({3, 3})).sum(3),
                     info.dtype);
}

Tensor kernel(const op::HsvTables& tables, const Tensor& image, const ImageInfo&) {
    const bool isBgr = tables.order == ColorOrder::Bgr;
    const auto [value, chroma, sixths] = hexagonOf(isBgr ? image.flip(2) : image);
    const Tensor hue = fixedPointRatio(sixths, 30, chroma).remainder_(180);
    const Tensor saturation = fixedPointRatio(chroma, 255, value);
    const Tensor rgb = rgbOf(lookUp(tables.hue, hue) * (6.0F / 180),
                             lookUp(tables.saturation, saturation) * (1.0F / 255),
                             lookUp(tables.value, value) * (1.0F / 255));
    const Tensor bytes = (rgb * 255).trunc_();
    return isBgr ? bytes.flip(2) : bytes;
}

Tensor kernel(const op::HueTurn& turn, const Tensor& image, const ImageInfo&) {
    const auto [value, chroma, sixths] = hexagonOf(image);
    const Tensor saturation = chroma / (value.abs() + FLT_EPSILON) * turn.saturation;
    return rgbOf((sixths / (chroma + FLT_EPSILON) + turn.degrees / 60).remainder_(6),
                 turn.saturation > 1 ? saturation.clamp(0, 1) : saturation, value);
}

Tensor kernel(const op::GreyBlend& blend, const Tensor& image, const ImageInfo& info) {
    if (blend.truncates) {
        const Tensor blended =
            fusedMulAdd(greyOf(image, info.dtype, true), image.new_full({}, 1 - blend.colour),
                        image * static_cast<float>(blend.colour));
        return isFloat(info.dtype) && blend.colour == 0 ? blended : truncated(blended, info.dtype);
    }
    const Tensor grey =
        greyOf(image, info.dtype, false) * static_cast<float>(1 - blend.colour) + blend.bias;
    return saturated(fusedMulAdd(image, image.new_full({}, blend.colour), grey), info.dtype);
}

Tensor kernel(const op::Grey& grey, const Tensor& image, const ImageInfo& info) {
    using Method = op::Grey::Method;
    if (grey.method == Method::Lightness)
        return labOf(image).narrow(2, 0, 1);
    const Tensor values = grey.method == Method::Maximum ? image.amax(2)
                          : grey.method == Method::MidRange
                              ? (image.amax(2) + image.amin(2)) / 2
                              : image.sum(2) / image.new_full({}, info.channels);
    return (isFloat(info.dtype) ? values : values.trunc()).unsqueeze(2);
}

Tensor kernel(const op::SensorNoise& noise, const Tensor& image, const ImageInfo& info) {
    const auto [value, chroma, sixths] = hexagonOf(image);
    const Tensor lightness = value - chroma / 2;
    const auto fullChromaAt = [](const Tensor& level) { return 1 - (2 * level - 1).abs(); };
    const Tensor saturation = chroma / fullChromaAt(lightness).clamp_min(FLT_EPSILON);
    const std::vector<Tensor> field =
        fieldBeside(image, sensorField(noise, info, lightness.std(false).item<double>())).unbind(2);
    const Tensor lighter = lightness + field[1] * (1 - lightness);
    const Tensor newChroma = saturation * fullChromaAt(lighter.clamp_max(1));
    const Tensor top = lighter + newChroma / 2;
    return rgbOf((sixths / (chroma + FLT_EPSILON) + field[0] / 60).remainder_(6),
                 newChroma / (top + FLT_EPSILON), top)
        .clamp_(0, 1);
}

Tensor kernel(const op::Channels& channels, const Tensor& image, const ImageInfo&) {
    return image.index_select(2, beside(image, channels.source));
}

op::Linear measureAndResolve(const op::Measured& measured, const Tensor& image,
                             const ImageInfo& info) {
    const Measurement wanted = measurementFor(measured);
    const Tensor values =
        (isOfGrey(wanted) ? greyOf(image, info.dtype, wanted == Measurement::TruncatedGreyMean)
                          : image)
            .flatten(0, 1)
            .to(image.is_mps() ? at::kFloat : at::kDouble);
    const Tensor mean = values.mean(0);
    const Tensor table =
        (isOfGrey(wanted) ? mean.expand({4, 1})
                          : at::stack({mean, (values - mean).square_().mean(0).sqrt_(),
                                       values.amin(0), values.amax(0)}))
            .cpu()
            .to(at::kDouble);
    const auto cell = table.accessor<double, 2>();
    Statistics statistics;
    for (std::int64_t channel = 0; channel < table.size(1); ++channel)
        statistics.push_back(
            {cell[0][channel], cell[1][channel], cell[2][channel], cell[3][channel]});
    return resolve(measured, statistics, info);
}

} // namespace auglens::libtorch
