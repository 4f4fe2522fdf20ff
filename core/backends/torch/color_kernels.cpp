#include "core/backends/torch/color_kernels.h"

#include "core/backends/torch/histogram_kernels.h"
#include "core/ops/measure.h"
#include "core/ops/noise.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/where.h>

#include <ATen/ops/arange.h>

#include <algorithm>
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
    const auto [red, green, blue] = isFloat(dtype) ? floatWeights : op::greyWeights;
    const Tensor grey = (image.narrow(2, 0, 1) * red)
                            .add_(image.narrow(2, 1, 1), green)
                            .add_(image.narrow(2, 2, 1), blue);
    return isFloat(dtype) ? grey : (grey + 0.5).floor_();
}

struct Hexagon {
    Tensor value;
    Tensor chroma;
    /// The hue in sixths of a turn, times the chroma; from -1 to 5.
    Tensor sixths;
};

Hexagon hexagonOf(const Tensor& rgb) {
    const std::vector<Tensor> planes = planar(rgb).unbind(2);
    const Tensor &r = planes[0], &g = planes[1], &b = planes[2];
    const Tensor value = r.maximum(g).maximum(b);
    const Tensor chroma = value - r.minimum(g).minimum(b);
    return {value, chroma,
            at::where(value == r, g - b,
                      at::where(value == g, (b - r).add_(chroma, 2), (r - g).add_(chroma, 4)))};
}

/// `sixths` runs from 0 to 6, and `saturation` from 0 to 1.
Tensor rgbOf(const Tensor& sixths, const Tensor& saturation, const Tensor& top) {
    // How far each channel is from the top: 0 near its own hue, 1 opposite, and a slope between.
    // Whole numbers are subtracted, so the slopes are exact.
    const Tensor fall =
        at::stack({(sixths - 1).minimum(5 - sixths), (1 - sixths).maximum(sixths - 3),
                   (3 - sixths).maximum(sixths - 5)})
            .clamp_(0, 1);
    return fusedMulAdd(fall, -saturation, top.new_ones({})).mul_(top).permute({1, 2, 0});
}

/// Each op has a table for each channel.
template <class Kind, class Get>
Tensor lookUp(std::span<const Kind> each, const Tensor& image, const Get& tableOf) {
    const int channels = static_cast<int>(image.size(2));
    const Tensor entries = numbersOf(each, image, 256 * channels, [&](const Kind& op, int index) {
        return tableOf(op, index / 256)[index % 256];
    });
    const Tensor starts = at::arange(0, entries.numel(), 256, image.options().dtype(at::kInt))
                              .view({-1, 1, channels});
    return entries.flatten()
        .index_select(0, image.to(at::kInt).add_(starts).flatten())
        .view(image.sizes());
}

/// numerator * round(scale / divisor) in 12-bit fixed point, as OpenCV's 8-bit HSV has it.
Tensor fixedPointRatio(const Tensor& numerator, float scale, const Tensor& divisor) {
    const Tensor factor = (divisor.new_full({}, scale * 4096) / divisor.clamp_min(1)).round_();
    return (numerator * factor * (1.0F / 4096) + 0.5).floor_();
}

} // namespace

Tensor kernel(std::span<const op::Linear> each, const Tensor& image, const ImageInfo& info) {
    // Tensors, not scalars: CUDA divides by a scalar through its reciprocal, which rounds twice.
    const auto values = [&](PerChannel op::Linear::* part) {
        return numbersOf(each, image, info.channels,
                         [&](const op::Linear& op, int channel) { return (op.*part)[channel]; });
    };
    const auto matters = [&](PerChannel op::Linear::* part, float neutral) {
        return std::ranges::any_of(
            each, [&](const op::Linear& op) { return op.*part != everyChannel(neutral); });
    };
    const op::Linear& linear = each.front();
    Tensor result = image - values(&op::Linear::subtract);
    if (matters(&op::Linear::multiply, 1))
        result.mul_(values(&op::Linear::multiply));
    if (matters(&op::Linear::divide, 1))
        result.div_(values(&op::Linear::divide));
    if (matters(&op::Linear::add, 0))
        result.add_(values(&op::Linear::add));
    if (std::isfinite(linear.low) || std::isfinite(linear.high))
        result.clamp_(linear.low, linear.high);
    if (isFloat(linear.dtype))
        return result;
    return (linear.rounding == op::Rounding::Truncate ? result.trunc_() : result.round_())
        .nan_to_num_();
}

Tensor kernel(std::span<const op::Tables> each, const Tensor& image, const ImageInfo&) {
    return lookUp(each, image, [](const op::Tables& op, int channel) -> const op::Table& {
        return op.each[channel];
    });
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

Tensor kernel(std::span<const op::HsvTables> each, const Tensor& image, const ImageInfo&) {
    const bool isBgr = each.front().order == ColorOrder::Bgr;
    const auto [value, chroma, sixths] = hexagonOf(isBgr ? image.flip(2) : image);
    const auto through = [&](op::Table op::HsvTables::* table, const Tensor& plane) {
        const auto changes = [&](const op::HsvTables& op) {
            return op.*table != op::identityTable();
        };
        return std::ranges::none_of(each, changes)
                   ? plane
                   : lookUp(each, plane.unsqueeze(2),
                            [&](const op::HsvTables& op, int) -> const op::Table& {
                                return op.*table;
                            })
                         .squeeze(2);
    };
    const Tensor hue = fixedPointRatio(sixths, 30, chroma);
    const Tensor bytes =
        rgbOf(through(&op::HsvTables::hue, hue.sub_(hue.clamp(-1, 0), 180)) * (6.0F / 180),
              through(&op::HsvTables::saturation, fixedPointRatio(chroma, 255, value)) *
                  (1.0F / 255),
              through(&op::HsvTables::value, value) * (1.0F / 255))
            .mul_(255)
            .trunc_();
    return isBgr ? bytes.flip(2) : bytes;
}

Tensor kernel(const op::HueTurn& turn, const Tensor& image, const ImageInfo&) {
    const auto [value, chroma, sixths] = hexagonOf(image);
    const Tensor saturation = chroma / (value.abs() + FLT_EPSILON) * turn.saturation;
    return rgbOf((sixths / (chroma + FLT_EPSILON) + turn.degrees / 60).remainder_(6),
                 turn.saturation > 1 ? saturation.clamp(0, 1) : saturation, value);
}

Tensor kernel(std::span<const op::GreyBlend> each, const Tensor& image, const ImageInfo& info) {
    const Tensor own =
        numbersOf(each, image, 1, [](const op::GreyBlend& op, int) { return op.colour; });
    const Tensor other =
        numbersOf(each, image, 1, [](const op::GreyBlend& op, int) { return 1 - op.colour; });
    const op::GreyBlend& blend = each.front();
    if (blend.truncates) {
        const Tensor blended = fusedMulAdd(greyOf(image, info.dtype, true), other, image * own);
        return isFloat(info.dtype) && blend.colour == 0 ? blended : truncated(blended, info.dtype);
    }
    return saturated(fusedMulAdd(image, own, greyOf(image, info.dtype, false) * other + blend.bias),
                     info.dtype);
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

std::vector<op::Linear> measureAndResolve(std::span<const op::Measured> each, const Tensor& image,
                                          const ImageInfo& info) {
    const Measurement wanted = measurementFor(each.front());
    const Tensor measured =
        isOfGrey(wanted) ? greyOf(image, info.dtype, wanted == Measurement::TruncatedGreyMean)
                         : image;
    const Tensor values = measured.reshape({std::ssize(each), -1, measured.size(2)})
                              .to(image.is_mps() ? at::kFloat : at::kDouble);
    const Tensor mean = values.mean(1);
    const Tensor table =
        (isOfGrey(wanted) ? mean.expand({4, -1, -1})
                          : at::stack({mean, (values - mean.unsqueeze(1)).square_().mean(1).sqrt_(),
                                       values.amin(1), values.amax(1)}))
            .cpu()
            .to(at::kDouble);
    const auto cell = table.accessor<double, 3>();
    std::vector<op::Linear> resolved;
    for (std::int64_t row = 0; row < table.size(1); ++row) {
        Statistics statistics;
        for (std::int64_t channel = 0; channel < table.size(2); ++channel)
            statistics.push_back({cell[0][row][channel], cell[1][row][channel],
                                  cell[2][row][channel], cell[3][row][channel]});
        resolved.push_back(resolve(each[row], statistics, info));
    }
    return resolved;
}

} // namespace auglens::libtorch
