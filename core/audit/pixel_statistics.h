#pragma once

#include "core/pipeline/plan.h"
#include "core/pipeline/schema.h"

namespace auglens {

/// What a picture is like, by an even grid of its pixels. Levels run from 0 for black to 1 for
/// white, whatever its units are, and channels are in RGB order.
struct Look {
    static constexpr int bins = 64;

    int channels = 0;
    std::array<double, maxChannels> mean{};
    std::array<double, maxChannels> meanSquare{};
    /// The share of the pixels in each bin.
    std::array<std::array<float, bins>, maxChannels> histograms{};
    /// Of the pixels, those that a border made up.
    double padding = 0;
    /// Of the other pixels' values, those at or past black or white. Alpha does not count.
    double clipped = 0;

    double brightness() const;
};

/// `image` is the picture at that point, and `side` the grid's.
Look lookOf(const Plan& plan, const Snapshot& point, const Image& image, int side);

/// Over every value.
struct Extent {
    Range range{unbounded, -unbounded};
    std::int64_t notFinite = 0;
};

Extent extentOf(const Image& image);

} // namespace auglens
