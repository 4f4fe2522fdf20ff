#include "core/backends/torch/sampling_kernels.h"

#include "core/ops/taps.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/where.h>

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

/// OpenCV's linear resize of 8 bits, with weights of 11 bits and its order of rounding.
Tensor resizedInFixedPoint(const Tensor& image, Taps across, const Taps& down) {
    for (double& weight : across.weights)
        weight = std::rint(weight * 2048);
    // Doubles are not at hand everywhere, and the products need 26 bits.
    const Tensor rows = (resampled(image, 1, across) / 16).to(at::kInt);
    const Tensor first = beside(image, down.first);
    const Tensor weights = (weightsOf(down, image) * 2048).round_().to(at::kInt);
    Tensor sum = rows.new_full({}, 2);
    for (int tap = 0; tap < down.count; ++tap)
        sum = rows.index_select(0, first + tap)
                  .mul_(weights.narrow(1, tap, 1))
                  .bitwise_right_shift_(16)
                  .add_(sum);
    return sum.bitwise_right_shift_(2).to(at::kFloat);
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
        .view({fraction.size(0), fraction.size(1), 8})
        .unbind(2);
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
                        weight.nan_to_num().unsqueeze(2)});
        index = index + 1;
    }
    return taps;
}

/// The image at these positions, by a Warp's or a Remap's settings; not rounded.
template <class Settings>
Tensor sampled(const Tensor& image, const Tensor& xs, const Tensor& ys, const Settings& how,
               const Tensor& fill) {
    const auto columns = warpTaps(xs, image.size(1), how.interpolation, how.border);
    const auto rows = warpTaps(ys, image.size(0), how.interpolation, how.border);
    const Tensor pixels = image.reshape({-1, image.size(2)});
    Tensor sum = image.new_zeros({xs.size(0), xs.size(1), image.size(2)});
    for (const WarpTap& row : rows) {
        for (const WarpTap& column : columns) {
            Tensor taken =
                pixels.index_select(0, (row.index * image.size(1) + column.index).flatten())
                    .view_as(sum);
            if (how.border == Border::Constant)
                taken = at::where(row.inside.logical_and(column.inside).unsqueeze(2), taken, fill);
            sum.addcmul_(taken, row.weight * column.weight);
        }
    }
    return sum;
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
        return (steps / lanczosSteps).to(at::kFloat).to(like.device());
    };
    return {along(m.xx, m.xy, m.x0), along(m.yx, m.yy, m.y0)};
}

std::array<Tensor, 2> positionsOf(const op::Warp& warp, const Tensor& like) {
    if (warp.interpolation == Interpolation::Lanczos)
        return lanczosPositions(warp, like);
    const op::Homography m = warp.matrix.inverse();
    const Tensor x = at::arange(warp.width, like.options());
    const Tensor y = at::arange(warp.height, like.options()).unsqueeze(1);
    const Tensor w = m.isAffine() ? like.new_ones({}) : x * m.wx + (y * m.wy + 1);
    return {(x * m.xx + (y * m.xy + m.x0)) / w, (x * m.yx + (y * m.yy + m.y0)) / w};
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
    if (info.dtype == DType::UInt8 && resize.interpolation == Interpolation::Linear)
        return resizedInFixedPoint(image, across, down);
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

Tensor kernel(const op::Warp& warp, const Tensor& image, const ImageInfo& info) {
    const auto [xs, ys] = positionsOf(warp, image);
    const Tensor fill = saturated(beside(image, warp.fill, info.channels), info.dtype);
    return saturated(sampled(image, xs, ys, warp, fill), info.dtype);
}

Tensor kernel(const op::Remap& remap, const Tensor& image, const ImageInfo& info) {
    const std::vector<Tensor> map = fieldBeside(image, remap.map.positions()).unbind(2);
    const Tensor fill = saturated(beside(image, remap.fill, info.channels), info.dtype);
    if (!remap.fadesTwice)
        return saturated(sampled(image, map[0], map[1], remap, fill), info.dtype);
    const auto onBlack = [&](const Tensor& from) {
        return sampled(from, map[0], map[1], remap, image.new_zeros({}));
    };
    const Tensor inside = onBlack(image.new_ones({info.height, info.width, 1}));
    return saturated((onBlack(image) - fill) * inside + fill, info.dtype);
}

} // namespace auglens::libtorch
