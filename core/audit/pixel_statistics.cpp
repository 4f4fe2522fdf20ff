#include "core/audit/pixel_statistics.h"

#include "core/audit/padding.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace auglens {
namespace {

int coloursOf(int channels) {
    return channels < 3 ? 1 : 3;
}

} // namespace

double Look::brightness() const {
    return std::reduce(mean.begin(), mean.begin() + coloursOf(channels)) / coloursOf(channels);
}

Look lookOf(const Plan& plan, const Snapshot& point, const Image& image, int side) {
    const ImageInfo& info = image.info();
    const std::vector<Point> grid = gridOver(info, side);
    const std::vector<bool> padding =
        paddingAt(plan.start->image, plan.opsBetween(*plan.start, point), grid);
    const auto count = static_cast<double>(grid.size());
    const auto padded = static_cast<double>(std::ranges::count(padding, true));
    // Scaling leaves floats a hair off black and white.
    const double margin = isFloat(info.dtype) ? 1e-5 : 0;

    Look look{.channels = info.channels, .padding = padded / count};
    for (int channel = 0; channel < info.channels; ++channel) {
        const int slot =
            info.order == ColorOrder::Bgr && info.channels == 3 ? 2 - channel : channel;
        const double span = info.white[channel] - info.black[channel];
        double sum = 0;
        double squares = 0;
        int clipped = 0;
        for (std::size_t i = 0; i < grid.size(); ++i) {
            const double level =
                (image.at(static_cast<int>(grid[i].y), static_cast<int>(grid[i].x), channel) -
                 info.black[channel]) /
                span;
            if (!std::isfinite(level))
                continue;
            sum += level;
            squares += level * level;
            clipped += !padding[i] && (level <= margin || level >= 1 - margin) ? 1 : 0;
            ++look.histograms[slot][static_cast<int>(
                std::clamp(level * Look::bins, 0.0, Look::bins - 1.0))];
        }
        look.mean[slot] = sum / count;
        look.meanSquare[slot] = squares / count;
        for (float& share : look.histograms[slot])
            share /= static_cast<float>(count);
        if (channel < coloursOf(info.channels) && padded < count)
            look.clipped += clipped / (count - padded) / coloursOf(info.channels);
    }
    return look;
}

Extent extentOf(const Image& image) {
    const ImageInfo& info = image.info();
    const bool isPlanar = info.layout == Layout::CHW;
    Extent extent;
    withTypeOf(info.dtype, [&]<class Type>(Type) {
        Type low = std::numeric_limits<Type>::max();
        Type high = std::numeric_limits<Type>::lowest();
        for (int y = 0; y < info.height * (isPlanar ? info.channels : 1); ++y) {
            for (const Type value : std::span(reinterpret_cast<const Type*>(image.row(y)),
                                              info.width * (isPlanar ? 1 : info.channels))) {
                low = value < low ? value : low;
                high = value > high ? value : high;
                if constexpr (std::is_floating_point_v<Type>)
                    extent.notFinite += std::isfinite(value) ? 0 : 1;
            }
        }
        extent.range = {static_cast<double>(low), static_cast<double>(high)};
    });
    return extent;
}

} // namespace auglens
