// OpenCV converts 8-bit colours in fixed point, and equalising magnifies a difference of one level,
// so the ways there follow its arithmetic exactly.

#include "core/backends/torch/histogram_kernels.h"

#include "core/backends/torch/color_kernels.h"
#include "core/backends/torch/sampling_kernels.h"
#include "core/ops/histogram.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>

#include <algorithm>
#include <cmath>

namespace auglens::libtorch {
namespace {

/// From linear sRGB to XYZ, and back.
constexpr std::array toXyz{0.412453, 0.357580, 0.180423, 0.212671, 0.715160,
                           0.072169, 0.019334, 0.119193, 0.950227};
constexpr std::array fromXyz{3.240479F, -1.53715F, -0.498535F, -0.969256F, 1.875991F,
                             0.041556F, 0.055648F, -0.204043F, 1.057311F};
constexpr std::array whiteXyz{0.950456, 1.0, 1.088754};

/// Divided by 2 to the power of `bits`, and rounded half up.
Tensor descaled(const Tensor& wholes, int bits) {
    return (wholes + (1 << (bits - 1))).div(1 << bits, "floor");
}

template <class Entry>
Tensor lookedUp(const Tensor& indices, int size, const Entry& entry) {
    std::vector<std::int64_t> table(size);
    for (int index = 0; index < size; ++index)
        table[index] = std::lrint(entry(index));
    return beside(indices, table).take(indices);
}

Tensor bytesOf(const std::vector<Tensor>& planes) {
    return at::stack(planes, 2).clamp_(0, 255).to(at::kFloat);
}

Tensor rgbOfLab(const Tensor& lab) {
    const std::vector<Tensor> planes = lab.unbind(2);
    const Tensor y = (planes[0] * (100.0 / 255) + 16) / 116;
    const Tensor roots =
        at::stack({y + (planes[1] - 128) / 500, y, y - (planes[2] - 128) / 200}, 2);
    const Tensor xyz = roots.pow(3).where(roots > 6.0 / 29, (roots - 16.0 / 116) / 7.787) *
                       beside(lab, std::vector<float>(whiteXyz.begin(), whiteXyz.end()));
    const Tensor linear = (xyz.unsqueeze(2) * beside(lab, fromXyz).view({3, 3})).sum(3);
    return lookedUp((linear * 4096).round_().clamp_(0, 4095).to(at::kLong), 4096,
                    [](int index) {
                        const double x = index / 4096.0;
                        return 255 *
                               (x <= 0.0031308 ? 12.92 * x : 1.055 * std::pow(x, 1 / 2.4) - 0.055);
                    })
        .to(at::kFloat);
}

Tensor ycrcbOf(const Tensor& rgb) {
    const std::vector<Tensor> p = rgb.to(at::kLong).unbind(2);
    const Tensor luma = descaled(p[0] * 4899 + p[1] * 9617 + p[2] * 1868, 14);
    return bytesOf({luma, descaled((p[0] - luma) * 11682, 14) + 128,
                    descaled((p[2] - luma) * 9241, 14) + 128});
}

Tensor rgbOfYcrcb(const Tensor& ycrcb) {
    const std::vector<Tensor> p = ycrcb.to(at::kLong).unbind(2);
    const Tensor red = p[1] - 128;
    const Tensor blue = p[2] - 128;
    return bytesOf({p[0] + descaled(red * 22987, 14),
                    p[0] + descaled(blue * -5636 + red * -11698, 14),
                    p[0] + descaled(blue * 29049, 14)});
}

/// A row of 256 counts for each group; `groups` says which one a value is in.
Tensor histograms(const Tensor& values, const Tensor& groups, std::int64_t count) {
    return (values.to(at::kLong) + groups * 256)
        .flatten()
        .bincount({}, count * 256)
        .view({-1, 256});
}

Tensor positionsAlong(const Tensor& like, std::int64_t length) {
    return at::arange(length, like.options().dtype(at::kLong));
}

/// What is above the limit is spread evenly, and the rest of that at equal steps from black.
Tensor limited(const Tensor& counts, std::int64_t limit) {
    const Tensor excess = (counts - limit).clamp_min(0).sum(1, /*keepdim=*/true);
    const Tensor rest = excess.remainder(256);
    const Tensor step = rest.new_full({}, 256).div(rest.clamp_min(1), "floor");
    const Tensor levels = positionsAlong(counts, 256);
    return counts.clamp_max(limit) + excess.div(256, "floor") +
           (levels.remainder(step) == 0).logical_and(levels.div(step, "floor") < rest);
}

Tensor equalisedInTiles(const op::Clahe& clahe, const Tensor& plane) {
    // Unless the tiles fit on both axes, OpenCV pads both.
    const int spare = plane.size(0) % clahe.down == 0 && plane.size(1) % clahe.across == 0 ? 0 : 1;
    const std::int64_t height = plane.size(0) / clahe.down + spare;
    const std::int64_t width = plane.size(1) / clahe.across + spare;
    const Tensor rows = positionsAlong(plane, height * clahe.down);
    const Tensor columns = positionsAlong(plane, width * clahe.across);
    const Tensor padded =
        plane.index_select(0, folded(rows, plane.size(0), op::Border::Reflect101))
            .index_select(1, folded(columns, plane.size(1), op::Border::Reflect101));
    const Tensor tiles =
        rows.div(height, "floor").unsqueeze(1) * clahe.across + columns.div(width, "floor");
    Tensor counts = histograms(padded, tiles, clahe.across * clahe.down);
    if (clahe.limit > 0)
        counts = limited(counts, std::clamp<double>(clahe.limit * (width * height) / 256, 1, 1e9));
    const Tensor tables =
        (counts.cumsum(1).to(at::kFloat) * (255.0F / (width * height))).round_().flatten();

    // Each value is blended from the tables of the four nearest tiles.
    const Tensor y = (positionsAlong(plane, plane.size(0)) * (1.0F / height) - 0.5).unsqueeze(1);
    const Tensor x = positionsAlong(plane, plane.size(1)) * (1.0F / width) - 0.5;
    const Tensor levels = plane.to(at::kLong);
    const auto corner = [&](int down, int across) {
        const Tensor tile = (y.floor() + down).clamp_(0, clahe.down - 1) * clahe.across +
                            (x.floor() + across).clamp_(0, clahe.across - 1);
        return tables.take(tile.to(at::kLong) * 256 + levels);
    };
    const auto row = [&](int down) { return corner(down, 0).lerp(corner(down, 1), x - x.floor()); };
    return row(0).lerp(row(1), y - y.floor()).round_();
}

} // namespace

Tensor labOf(const Tensor& rgb) {
    constexpr int white = 255 * 8;
    const Tensor linear = lookedUp(rgb.to(at::kLong), 256, [](int level) {
        const double x = level / 255.0;
        return white * (x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4));
    });
    std::array<std::int64_t, 9> matrix{};
    for (std::size_t cell = 0; cell < matrix.size(); ++cell)
        matrix[cell] = std::lrint(4096 * toXyz[cell] / whiteXyz[cell / 3]);
    const Tensor xyz =
        descaled((linear.unsqueeze(2) * beside(rgb, matrix).view({3, 3})).sum(3), 12);
    const std::vector<Tensor> roots =
        lookedUp(xyz, white * 3 / 2, [](int index) {
            const double x = static_cast<double>(index) / white;
            return 32768 * (x < 216.0 / 24389 ? x * 841 / 108 + 16.0 / 116 : std::cbrt(x));
        }).unbind(2);
    return bytesOf({descaled(roots[1] * 296 - 1336934, 15), // 116 y - 16, times 2.55
                    descaled((roots[0] - roots[1]) * 500, 15) + 128,
                    descaled((roots[1] - roots[2]) * 200, 15) + 128});
}

Tensor kernel(const op::Equalise& equalise, const Tensor& image, const ImageInfo& info) {
    const Tensor values = equalise.onLuma ? ycrcbOf(image) : image;
    const Tensor counts =
        histograms(values, positionsAlong(image, info.channels), info.channels).cpu();
    op::Tables tables;
    tables.each.fill(op::identityTable());
    for (int channel = 0; channel < (equalise.onLuma ? 1 : info.channels); ++channel) {
        Histogram histogram;
        std::copy_n(counts[channel].data_ptr<std::int64_t>(), 256, histogram.begin());
        tables.each[channel] = tableFor(equalise, histogram, channel);
    }
    const Tensor result = kernel(std::span<const op::Tables>(&tables, 1), values, info);
    return equalise.onLuma ? rgbOfYcrcb(result) : result;
}

Tensor kernel(const op::Clahe& clahe, const Tensor& image, const ImageInfo& info) {
    if (info.channels == 1)
        return equalisedInTiles(clahe, image.squeeze(2)).unsqueeze(2);
    const Tensor lab = labOf(image);
    lab.select(2, 0).copy_(equalisedInTiles(clahe, lab.select(2, 0)));
    return rgbOfLab(lab);
}

} // namespace auglens::libtorch
