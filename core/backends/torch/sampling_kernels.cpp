#include "core/backends/torch/sampling_kernels.h"

#include "core/ops/taps.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/grid_sampler_2d.h>
#include <ATen/ops/stack.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace auglens::libtorch {
namespace {

using op::Border;
using op::Interpolation;

/// OpenCV's Lanczos warps know this many positions between two pixels.
constexpr int lanczosSteps = 32;

Tensor weightsOf(const Taps& taps, const Tensor& like) {
    return beside(like, std::vector<float>(taps.weights.begin(), taps.weights.end()))
        .view({-1, taps.count, 1});
}

Tensor resampled(const Tensor& image, int axis, const Taps& taps) {
    const Tensor first = beside(image, taps.first);
    const Tensor weights = weightsOf(taps, image);
    Tensor sum;
    for (int tap = 0; tap < taps.count; ++tap) {
        const Tensor term =
            image.index_select(axis, first + tap)
                .mul_(axis == 0 ? weights.narrow(1, tap, 1) : weights.select(1, tap));
        sum = sum.defined() ? sum.add_(term) : term;
    }
    return sum;
}

std::vector<Tensor> lanczosWeights(const Tensor& fraction) {
    std::vector<float> table;
    for (int step = 0; step < lanczosSteps; ++step)
        for (int tap = -3; tap <= 4; ++tap)
            table.push_back(lanczos(tap - static_cast<double>(step) / lanczosSteps, 4));
    const Tensor rows = beside(fraction, table).view({lanczosSteps, 8});
    const Tensor steps = (fraction * lanczosSteps).nan_to_num_().to(at::kLong).flatten();
    return (rows / rows.sum(1, /*keepdim=*/true))
        .index_select(0, steps)
        .unflatten(0, fraction.sizes())
        .unbind(-1);
}

/// One of the samples that interpolation takes along an axis, for every output pixel.
struct WarpTap {
    Tensor index;
    Tensor inside;
    Tensor weight;
};

std::vector<WarpTap> warpTaps(Tensor position, std::int64_t length, Interpolation interpolation,
                              Border border) {
    if (interpolation == Interpolation::Lanczos)
        position = (position * lanczosSteps).round_() / lanczosSteps;
    Tensor first = interpolation == Interpolation::Nearest ? position.round() : position.floor();
    const Tensor t = position - first;
    std::vector<Tensor> weights;
    if (interpolation == Interpolation::Nearest) {
        weights = {position.new_ones({1, 1})};
    } else if (interpolation == Interpolation::Cubic) {
        const auto near = [](const Tensor& d) { return (1.25 * d - 2.25) * d * d + 1; };
        const auto far = [](const Tensor& d) { return -0.75 * d * (d - 1) * (d - 1); };
        weights = {far(t), near(t), near(1 - t), far(1 - t)};
        first = first - 1;
    } else if (interpolation == Interpolation::Lanczos) {
        weights = lanczosWeights(t);
        first = first - 3;
    } else {
        weights = {1 - t, t};
    }
    Tensor index = first.nan_to_num(-1e9).clamp_(-1e9, 1e9).to(at::kLong);
    std::vector<WarpTap> taps;
    for (const Tensor& weight : weights) {
        taps.push_back({folded(index, length, border), (index >= 0).logical_and(index < length),
                        weight.nan_to_num()});
        index = index + 1;
    }
    return taps;
}

/// The commonest case, for which LibTorch has one kernel.
Tensor sampledLinearly(const Tensor& images, const Tensor& xs, const Tensor& ys,
                       const Tensor& fill) {
    const auto normalised = [](const Tensor& positions, std::int64_t length) {
        const double step = 2.0 / static_cast<double>(length);
        return (positions * step).add_(step / 2 - 1).nan_to_num_(-4).clamp_(-4, 4);
    };
    const Tensor grid = at::stack({normalised(xs, images.size(2)), normalised(ys, images.size(1))})
                            .permute({1, 2, 3, 0});
    // Mode 0 is bilinear, and padding 0 is zeros.
    return at::grid_sampler_2d((images - fill).permute({0, 3, 1, 2}), grid, 0, 0,
                               /*align_corners=*/false)
        .permute({0, 2, 3, 1})
        .add_(fill);
}

/// The images at these positions, which are (images, height, width), by a Warp's or a Remap's
/// settings; not rounded.
template <class Settings>
Tensor sampled(const Tensor& images, const Tensor& xs, const Tensor& ys, const Settings& how,
               const Tensor& fill) {
    const std::int64_t height = images.size(1);
    const std::int64_t width = images.size(2);
    const auto columns = warpTaps(xs, width, how.interpolation, how.border);
    const auto rows = warpTaps(ys, height, how.interpolation, how.border);
    const Tensor planes = images.flatten(0, 2).t();
    const Tensor topRows =
        at::arange(0, images.size(0) * height, height, rows[0].index.options()).view({-1, 1, 1});
    Tensor sum;
    for (const WarpTap& row : rows) {
        const Tensor starts = (row.index + topRows).mul_(width);
        for (const WarpTap& column : columns) {
            Tensor taken = gathered(planes, starts + column.index);
            if (how.border == Border::Constant)
                taken =
                    taken.where(row.inside.logical_and(column.inside), fill.view({-1, 1, 1, 1}));
            const Tensor weight = row.weight * column.weight;
            sum = sum.defined() ? sum.addcmul_(taken, weight) : taken.mul_(weight);
        }
    }
    return sum.permute({1, 2, 3, 0});
}

/// The positions that OpenCV's fixed-point arithmetic gives a Lanczos warp. That takes doubles,
/// which not every device has.
std::array<Tensor, 2> lanczosPositions(const op::Warp& warp, const Tensor& like) {
    const op::Homography m = warp.matrix.inverse();
    const Tensor x = at::arange(warp.width, at::kDouble);
    const Tensor y = at::arange(warp.height, at::kDouble).unsqueeze(1);
    const auto along = [&](double perX, double perY, double offset) {
        const Tensor steps =
            m.isAffine()
                ? (((x * perX * 1024).round() + ((y * perY + offset) * 1024).round() + 16) / 32)
                      .floor()
                : (lanczosSteps * (x * perX + y * perY + offset) / (x * m.wx + y * m.wy + 1))
                      .round();
        return (steps / lanczosSteps).to(at::kFloat).to(like.device()).unsqueeze(0);
    };
    return {along(m.xx, m.xy, m.x0), along(m.yx, m.yy, m.y0)};
}

std::array<Tensor, 2> positionsOf(std::span<const op::Warp> each, const Tensor& like) {
    const op::Warp& warp = each.front();
    if (warp.interpolation == Interpolation::Lanczos)
        return lanczosPositions(warp, like);
    const std::vector<Tensor> m =
        numbersOf(each, like, 8, [](const op::Warp& one, int index) {
            const op::Homography h = one.matrix.inverse();
            return std::array{h.xx, h.xy, h.x0, h.yx, h.yy, h.y0, h.wx, h.wy}[index];
        }).split(1, 2);
    const Tensor x = at::arange(warp.width, like.options());
    const Tensor y = at::arange(warp.height, like.options()).unsqueeze(1);
    const Tensor xs = x * m[0] + (y * m[1] + m[2]);
    const Tensor ys = x * m[3] + (y * m[4] + m[5]);
    if (std::ranges::all_of(each, [](const op::Warp& one) { return one.matrix.isAffine(); }))
        return {xs, ys};
    const Tensor w = x * m[6] + (y * m[7] + 1);
    return {xs / w, ys / w};
}

} // namespace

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

Tensor kernel(const op::Resize& resize, const Tensor& image, const ImageInfo& info) {
    const bool bothShrink = resize.width <= info.width && resize.height <= info.height;
    const Taps across = tapsOf(resize, info.width, resize.width, bothShrink);
    const Taps down = tapsOf(resize, info.height, resize.height, bothShrink);
    return saturated(resampled(resampled(image, 0, down), 1, across), info.dtype);
}

Tensor kernel(const op::Resample& resample, const Tensor& image, const ImageInfo& info) {
    Tensor result = image;
    for (const int axis : {1, 0}) {
        Taps taps = tapsOf(resample, static_cast<int>(image.size(axis)),
                           axis == 0 ? resample.height : resample.width);
        if (info.dtype == DType::UInt8) {
            const double one = std::ldexp(1, roundToFixedPoint(taps));
            result = truncated(resampled(result, axis, taps) / one + 0.5, info.dtype);
        } else {
            result = resampled(result, axis, taps);
        }
    }
    return isFloat(info.dtype) ? result : truncated(result, info.dtype);
}

Tensor kernel(std::span<const op::Warp> each, const Tensor& image, const ImageInfo& info) {
    const op::Warp& warp = each.front();
    const auto [xs, ys] = positionsOf(each, image);
    const Tensor images = asImages(image, info);
    const Tensor fill = saturated(beside(image, warp.fill, info.channels), info.dtype);
    // Its positions are off by up to a thousandth of a pixel, which only 8 bits do not notice.
    const bool hasOneKernel = warp.interpolation == Interpolation::Linear &&
                              warp.border == Border::Constant && info.dtype == DType::UInt8;
    return saturated(hasOneKernel ? sampledLinearly(images, xs, ys, fill)
                                  : sampled(images, xs, ys, warp, fill),
                     info.dtype);
}

Tensor kernel(const op::Remap& remap, const Tensor& image, const ImageInfo& info) {
    const std::vector<Tensor> map =
        fieldBeside(image, remap.map.positions()).unsqueeze(0).unbind(3);
    const auto from = [&](const Tensor& source, const Tensor& outside) {
        return sampled(source.unsqueeze(0), map[0], map[1], remap, outside)[0];
    };
    const Tensor fill = saturated(beside(image, remap.fill, info.channels), info.dtype);
    if (!remap.fadesTwice)
        return saturated(from(image, fill), info.dtype);
    const Tensor black = image.new_zeros({});
    const Tensor inside = from(image.new_ones({info.height, info.width, 1}), black);
    return saturated((from(image, black) - fill) * inside + fill, info.dtype);
}

} // namespace auglens::libtorch
