#include "core/backends/torch/spatial_kernels.h"

#include "core/backends/torch/sampling_kernels.h"
#include "core/ops/noise.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/zeros_like.h>

#include <algorithm>
#include <cmath>

namespace auglens::libtorch {
namespace {

using op::Border;

Tensor padded(const Tensor& image, int axis, int before, int after, Border border) {
    const std::int64_t length = image.size(axis);
    const Tensor positions = at::arange(-before, length + after, image.options().dtype(at::kLong));
    std::vector<std::int64_t> along(image.dim(), 1);
    std::vector<std::int64_t> shape = image.sizes().vec();
    along[axis] = shape[axis] = positions.numel();
    return image.gather(axis, folded(positions, length, border).view(along).expand(shape));
}

/// Takes and gives (images, height, width, channels).
Tensor filtered(const Tensor& images, std::span<const op::Filter> each) {
    Tensor sum = images.permute({3, 0, 1, 2});
    for (const int axis : {3, 2}) {
        const auto along = axis == 2 ? &op::Filter::down : &op::Filter::across;
        const int size = static_cast<int>((each.front().*along).size());
        const Tensor weights =
            numbersOf(each, images, size,
                      [&](const op::Filter& filter, int tap) { return (filter.*along)[tap]; });
        const Tensor wide = padded(sum, axis, size / 2, size / 2, Border::Reflect101);
        sum = wide.narrow(axis, 0, sum.size(axis)) * weights.narrow(2, 0, 1);
        for (int tap = 1; tap < size; ++tap)
            sum.addcmul_(wide.narrow(axis, tap, sum.size(axis)), weights.narrow(2, tap, 1));
    }
    return sum.permute({1, 2, 3, 0});
}

Tensor filtered(const Tensor& image, const op::Filter& filter) {
    return filtered(image.unsqueeze(0), {&filter, 1})[0];
}

/// The first `count` of NoiseStream::normal() for each key, as (keys, count).
Tensor normalsOf(const Tensor& keys, std::int64_t count) {
    const auto shifted = [](const Tensor& bits, int by) { // without the sign
        return bits.bitwise_right_shift(by).bitwise_and_((std::int64_t{1} << (64 - by)) - 1);
    };
    Tensor bits = at::arange(0, count, 4, keys.options())
                      .bitwise_xor(keys.unsqueeze(1))
                      .add_(static_cast<std::int64_t>(keyOffset));
    for (const auto& [shift, factor] : keyRounds)
        bits.bitwise_xor_(shifted(bits, shift)).mul_(static_cast<std::int64_t>(factor));
    const Tensor slices = bits.view(at::kShort)
                              .narrow(1, 0, count)
                              .to(at::kInt)
                              .bitwise_and_(NoiseStream::slices - 1);
    return beside(keys, normalSlices()).index_select(0, slices.flatten()).view_as(slices);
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

Tensor kernel(const op::BoxBlur& blur, const Tensor& image, const ImageInfo& info) {
    Tensor sum = image;
    for (const int axis : {0, 1})
        sum = padded(sum, axis, blur.size / 2, blur.size / 2, Border::Reflect101)
                  .unfold(axis, blur.size, 1)
                  .sum(3);
    return saturated(sum / (blur.size * blur.size), info.dtype);
}

Tensor kernel(std::span<const op::Filter> each, const Tensor& image, const ImageInfo& info) {
    return saturated(filtered(asImages(image, info), each), info.dtype);
}

Tensor kernel(const op::Sharpen& sharpen, const Tensor& image, const ImageInfo& info) {
    using Style = op::Sharpen::Style;
    const bool isWhole = !isFloat(info.dtype);
    Tensor blurred = filtered(image, op::Filter{sharpen.weights});
    if (sharpen.style == Style::Inner || sharpen.style == Style::Whole)
        blurred = (blurred + 4 * image) / 13;
    Tensor residual = image - (isWhole ? (blurred + 0.5).floor_() : blurred);
    if (sharpen.style == Style::Wrapping && isWhole)
        residual = residual.remainder(fullScale(info.dtype) + 1);
    Tensor sharp =
        truncated(fusedMulAdd(residual, image.new_full({}, sharpen.amount), image), info.dtype);
    if (sharpen.style == Style::Masked) {
        const Tensor isEdge = residual.abs() * 255 > sharpen.threshold;
        return image.lerp(sharp, filtered(isEdge.to(at::kFloat), op::Filter{sharpen.weights}))
            .clamp_(0, 1);
    }
    if (sharpen.style != Style::Inner)
        return sharp;
    const auto inner = [](const Tensor& all) { return all.slice(0, 1, -1).slice(1, 1, -1); };
    Tensor result = truncated(image, info.dtype);
    inner(result).copy_(inner(sharp));
    return result;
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

Tensor kernel(std::span<const op::Noise> each, const Tensor& image, const ImageInfo& info) {
    const op::Noise& noise = each.front();
    const ImageInfo grid = ImageInfo::of(noise.height, noise.width, noise.channels, DType::Float32);
    std::vector<std::int64_t> keys;
    for (const op::Noise& one : each)
        keys.push_back(static_cast<std::int64_t>(one.key));
    const Tensor numbers = numbersOf(each, image, 2, [](const op::Noise& one, int index) {
        return index == 0 ? one.deviation : one.mean;
    });
    Tensor added = asImages(
        normalsOf(beside(image, keys), std::int64_t{grid.height} * grid.width * grid.channels)
            .mul_(numbers.select(2, 0))
            .add_(numbers.select(2, 1)),
        grid);
    if (grid.width != info.width || grid.height != info.height)
        added = kernel(op::Resize{info.width, info.height}, added[0], grid);
    return (asImages(image, info) + (isFloat(info.dtype) ? added : added.trunc_()))
        .clamp_(0, fullScale(info.dtype));
}

Tensor kernel(const op::Gain& gain, const Tensor& image, const ImageInfo& info) {
    return truncated(image * fieldBeside(image, gainField(gain, info)), info.dtype);
}

Tensor kernel(const op::Scatter& scatter, const Tensor& image, const ImageInfo& info) {
    const Image patch(ImageInfo::of(info.height, info.width, info.channels, DType::Float32));
    std::fill_n(reinterpret_cast<float*>(patch.data()), image.numel(), NAN);
    scatterInto(patch, scatter, info.dtype);
    const Tensor values = fieldBeside(image, patch);
    return image.where(values.isnan(), values);
}

Tensor kernel(const op::Overlay& overlay, const Tensor& image, const ImageInfo& info) {
    const Image layer = overlay.layer->run(*overlay.layer);
    const Image floats(
        ImageInfo::of(layer.info().height, layer.info().width, info.channels, DType::Float32));
    withTypeOf(info.dtype, [&]<class Type>(Type) {
        for (int y = 0; y < layer.info().height; ++y)
            std::copy_n(reinterpret_cast<const Type*>(layer.row(y)),
                        layer.info().width * info.channels,
                        reinterpret_cast<float*>(floats.row(y)));
    });
    Tensor result = image.clone();
    const Tensor part = kernel(
        op::Crop{overlay.x, overlay.y, layer.info().width, layer.info().height}, result, info);
    const Tensor mixed = part * overlay.own + fieldBeside(image, floats) * overlay.other;
    part.copy_(isFloat(info.dtype) ? mixed : mixed.trunc());
    return result;
}

Tensor kernel(const op::Tiles& tiles, const Tensor& image, const ImageInfo& info) {
    Tensor result = at::zeros_like(image);
    for (const auto& [from, x, y] : tiles.moves)
        kernel(op::Crop{x, y, from.width, from.height}, result, info)
            .copy_(kernel(from, image, info));
    return result;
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
