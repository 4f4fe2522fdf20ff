#include "core/backends/torch/spatial_kernels.h"

#include "core/backends/torch/resize_taps.h"
#include "core/ops/noise.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/where.h>
#include <ATen/ops/zeros_like.h>

#include <algorithm>

namespace auglens::libtorch {
namespace {

using op::Border;
using op::Interpolation;

/// Brings whole-numbered positions into 0..length-1. For Constant the caller masks the result.
Tensor folded(const Tensor& positions, std::int64_t length, Border border) {
    if (border == Border::Wrap)
        return positions.remainder(length);
    if (length == 1 || border == Border::Constant || border == Border::Replicate)
        return positions.clamp(0, length - 1);
    const bool repeatsEdge = border == Border::Reflect;
    const std::int64_t period = repeatsEdge ? 2 * length : 2 * length - 2;
    const Tensor within = positions.remainder(period);
    return within.minimum((repeatsEdge ? period - 1 : period) - within);
}

Tensor padded(const Tensor& image, int axis, int before, int after, Border border) {
    const std::int64_t length = image.size(axis);
    const Tensor positions = at::arange(-before, length + after, image.options().dtype(at::kLong));
    return image.index_select(axis, folded(positions, length, border));
}

Tensor resampled(const Tensor& image, int axis, const Taps& taps) {
    Tensor sum;
    for (std::size_t tap = 0; tap < taps.indices.size(); ++tap) {
        const Tensor weights = beside(image, taps.weights[tap]);
        const Tensor term = image.index_select(axis, beside(image, taps.indices[tap]))
                                .mul_(axis == 0 ? weights.view({-1, 1, 1}) : weights.view({-1, 1}));
        sum = sum.defined() ? sum.add_(term) : term;
    }
    return sum;
}

/// One of the samples that interpolation takes along an axis, for every output pixel.
struct WarpTap {
    Tensor index;
    Tensor inside;
    Tensor weight;
};

std::vector<WarpTap> warpTaps(const Tensor& position, std::int64_t length, const op::Warp& warp) {
    const bool isNearest = warp.interpolation == Interpolation::Nearest;
    Tensor first = isNearest ? position.round() : position.floor();
    const Tensor t = position - first;
    std::vector<Tensor> weights;
    if (isNearest) {
        weights = {position.new_ones({1, 1})};
    } else if (warp.interpolation == Interpolation::Cubic) {
        const auto near = [](const Tensor& d) { return (1.25 * d - 2.25) * d * d + 1; };
        const auto far = [](const Tensor& d) { return -0.75 * d * (d - 1) * (d - 1); };
        weights = {far(t), near(t), near(1 - t), far(1 - t)};
        first = first - 1;
    } else {
        weights = {1 - t, t};
    }
    Tensor index = first.clamp(-1e9, 1e9).to(at::kLong);
    std::vector<WarpTap> taps;
    for (const Tensor& weight : weights) {
        taps.push_back({folded(index, length, warp.border),
                        (index >= 0).logical_and(index < length), weight.unsqueeze(2)});
        index = index + 1;
    }
    return taps;
}

} // namespace

Tensor kernel(const op::Crop& crop, const Tensor& image, const ImageInfo&) {
    return image.narrow(0, crop.y, crop.height).narrow(1, crop.x, crop.width);
}

Tensor kernel(const op::Flip& flip, const Tensor& image, const ImageInfo&) {
    const Tensor turned = flip.transposes ? image.transpose(0, 1) : image;
    const Tensor mirrored = flip.columns ? turned.flip(1) : turned;
    return (flip.rows ? mirrored.flip(0) : mirrored).contiguous();
}

Tensor kernel(const op::Pad& pad, const Tensor& image, const ImageInfo& info) {
    if (pad.border != Border::Constant)
        return padded(padded(image, 0, pad.top, pad.bottom, pad.border), 1, pad.left, pad.right,
                      pad.border);
    const Tensor result =
        saturated(beside(image, pad.fill, info.channels), info.dtype)
            .repeat({info.height + pad.top + pad.bottom, info.width + pad.left + pad.right, 1});
    result.narrow(0, pad.top, info.height).narrow(1, pad.left, info.width).copy_(image);
    return result;
}

Tensor kernel(const op::Resize& resize, const Tensor& image, const ImageInfo& info) {
    const bool bothShrink = resize.width <= info.width && resize.height <= info.height;
    const Tensor rows = resampled(
        image, 0, resizeTaps(info.height, resize.height, resize.interpolation, bothShrink));
    return saturated(
        resampled(rows, 1, resizeTaps(info.width, resize.width, resize.interpolation, bothShrink)),
        info.dtype);
}

Tensor kernel(const op::Warp& warp, const Tensor& image, const ImageInfo& info) {
    const op::Affine m = warp.matrix.inverse();
    const Tensor x = at::arange(warp.width, image.options());
    const Tensor y = at::arange(warp.height, image.options()).unsqueeze(1);
    const auto columns = warpTaps(x * m.xx + (y * m.xy + m.x0), info.width, warp);
    const auto rows = warpTaps(x * m.yx + (y * m.yy + m.y0), info.height, warp);

    const Tensor pixels = image.reshape({-1, info.channels});
    const Tensor fill = saturated(beside(image, warp.fill, info.channels), info.dtype);
    Tensor sum = image.new_zeros({warp.height, warp.width, info.channels});
    for (const WarpTap& row : rows) {
        for (const WarpTap& column : columns) {
            Tensor taken = pixels.index_select(0, (row.index * info.width + column.index).flatten())
                               .view_as(sum);
            if (warp.border == Border::Constant)
                taken = at::where(row.inside.logical_and(column.inside).unsqueeze(2), taken, fill);
            sum.addcmul_(taken, row.weight * column.weight);
        }
    }
    return saturated(sum, info.dtype);
}

Tensor kernel(const op::BoxBlur& blur, const Tensor& image, const ImageInfo& info) {
    Tensor sum = image;
    for (const int axis : {0, 1})
        sum = padded(sum, axis, blur.size / 2, blur.size / 2, Border::Reflect101)
                  .unfold(axis, blur.size, 1)
                  .sum(3);
    return saturated(sum / (blur.size * blur.size), info.dtype);
}

Tensor kernel(const op::Filter& filter, const Tensor& image, const ImageInfo& info) {
    const int size = static_cast<int>(filter.weights.size());
    Tensor sum = image;
    for (const int axis : {0, 1}) {
        const Tensor wide = padded(sum, axis, size / 2, size / 2, Border::Reflect101);
        sum = at::zeros_like(image);
        for (int tap = 0; tap < size; ++tap)
            sum.add_(wide.narrow(axis, tap, image.size(axis)), filter.weights[tap]);
    }
    return saturated(sum, info.dtype);
}

Tensor kernel(const op::Convolve& convolve, const Tensor& image, const ImageInfo& info) {
    const int reach = convolve.size / 2;
    const Tensor wide = padded(padded(image, 0, reach, reach, Border::Reflect101), 1, reach, reach,
                               Border::Reflect101);
    Tensor sum = at::zeros_like(image);
    for (int tap = 0; tap < convolve.size * convolve.size; ++tap)
        if (convolve.weights[tap] != 0)
            sum.add_(wide.narrow(0, tap / convolve.size, info.height)
                         .narrow(1, tap % convolve.size, info.width),
                     convolve.weights[tap]);
    return saturated(sum, info.dtype);
}

Tensor kernel(const op::Fill& fill, const Tensor& image, const ImageInfo& info) {
    Tensor result = image.clone();
    const Tensor value = saturated(beside(image, fill.fill, info.channels), info.dtype);
    for (const op::Crop& hole : fill.holes)
        kernel(hole, result, info).copy_(value);
    return result;
}

Tensor kernel(const op::Noise& noise, const Tensor& image, const ImageInfo& info) {
    const Image field = noiseField(noise);
    Tensor added =
        at::from_blob(field.data(), {noise.height, noise.width, noise.channels}, at::kFloat)
            .to(image.device());
    if (noise.width != info.width || noise.height != info.height)
        added = kernel(op::Resize{info.width, info.height}, added, field.info());
    return (image + (isFloat(info.dtype) ? added : added.trunc())).clamp_(0, fullScale(info.dtype));
}

Tensor kernel(const op::Median& median, const Tensor& image, const ImageInfo& info) {
    const int reach = median.size / 2;
    Tensor bytes = image.to(at::kByte);
    for (const int axis : {0, 1})
        bytes = padded(bytes, axis, reach, reach, Border::Replicate);
    const Tensor windows = bytes.unfold(0, median.size, 1).unfold(1, median.size, 1);

    // Spelling out every window multiplies the memory by its area, so go in bands of rows.
    constexpr std::int64_t valuesPerBand = std::int64_t{1} << 26;
    const std::int64_t bandRows =
        std::max<std::int64_t>(1, valuesPerBand / (windows.numel() / info.height));
    std::vector<Tensor> bands;
    for (const Tensor& band : windows.split(bandRows))
        bands.push_back(std::get<0>(band.flatten(3).median(3)));
    return at::cat(bands).to(at::kFloat);
}

} // namespace auglens::libtorch
