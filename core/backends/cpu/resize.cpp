// OpenCV's linear resize of 8 bits and its nearest one, byte for byte. Along a row, each block of
// results is shuffled out of two blocks of the input.

#include "core/backends/cpu/bands.h"
#include "core/backends/cpu/windowed.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <ranges>
#include <vector>

#ifndef HWY_TARGET_INCLUDE // what follows is compiled once for each target
namespace auglens::cpu {
namespace {

/// Which pixels of the whole result are wanted.
struct Positions {
    std::vector<int> columns;
    std::vector<int> rows;
    /// Whether so few are wanted that picking single bytes beats OpenCV's making them all.
    bool areFew = false;
};

int nearestAt(int index, int from, int to) {
    return std::min(static_cast<int>(index * (1 / (1.0 * to / from))), from - 1);
}

} // namespace
} // namespace auglens::cpu
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backends/cpu/resize.cpp"
#include <hwy/foreach_target.h> // IWYU pragma: keep
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace auglens::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A block is what one shuffle reaches.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
constexpr int lanes = 64, block = 64;
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
constexpr int lanes = 32, block = 16;
#else
constexpr int lanes = 16, block = 16;
#endif
using Bytes = hn::FixedTag<std::uint8_t, lanes>;
using Shorts = hn::Repartition<std::int16_t, Bytes>;
using Ints = hn::Repartition<std::int32_t, Bytes>;

/// Two neighbours on one axis, and their weights in 11 bits.
struct Blend {
    int first;
    std::array<std::int16_t, 2> weights;
};

Blend blendAt(int index, int from, int to, bool isAcross) {
    const auto centre = static_cast<float>((index + 0.5) * (1 / (1.0 * to / from)) - 0.5);
    int first = static_cast<int>(std::floor(centre));
    float share = centre - static_cast<float>(first);
    if (isAcross && (first < 0 || first >= from - 1)) {
        first = std::clamp(first, 0, from - 1);
        share = 0;
    }
    return {first,
            {static_cast<std::int16_t>(std::lrint((1 - share) * 2048)),
             static_cast<std::int16_t>(std::lrint(share * 2048))}};
}

/// For each block of results, where in a row its bytes come from.
struct Shuffles {
    /// `places` has the place in the row of every byte, in whole vectors.
    Shuffles(std::vector<int> places, int rowLength)
        : sources(std::move(places)), starts(sources.size() / block), indices(sources.size()) {
        for (std::size_t group = 0; group < starts.size(); ++group) {
            const int* own = &sources[group * block];
            int least = INT_MAX;
            int most = 0;
            for (int lane = 0; lane < block; ++lane) {
                least = std::min(least, own[lane]);
                most = std::max(most, own[lane]);
            }
            const int start = starts[group] = std::min(least, rowLength - 2 * block);
            fits = fits && most - start < 2 * block;
            for (int lane = 0; lane < block; ++lane)
                indices[group * block + lane] = static_cast<std::uint8_t>(own[lane] - start);
        }
    }

    HWY_INLINE hn::Vec<Bytes> pick(const std::uint8_t* row, std::size_t group) const {
        if (HWY_UNLIKELY(!fits)) {
            std::array<std::uint8_t, lanes> picked{};
            for (int lane = 0; lane < lanes; ++lane)
                picked[lane] = row[sources[group * lanes + lane]];
            return hn::LoadU(Bytes(), picked.data());
        }
        const auto order = hn::LoadU(Bytes(), &indices[group * lanes]);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2 && HWY_TARGET > HWY_AVX3_DL
        const auto blocks = [&](int skipped) HWY_ATTR {
            const hn::Half<Bytes> half;
            return hn::Combine(Bytes(), hn::LoadU(half, row + starts[2 * group + 1] + skipped),
                               hn::LoadU(half, row + starts[2 * group] + skipped));
        };
        // This shuffle reads the low 4 bits of an index, and gives 0 if its top bit is set.
        return hn::Or(
            hn::TableLookupBytesOr0(blocks(0), hn::Add(order, hn::Set(Bytes(), 0x70))),
            hn::TableLookupBytesOr0(blocks(block), hn::Sub(order, hn::Set(Bytes(), block))));
#else
        const std::uint8_t* at = row + starts[group];
        return hn::TwoTablesLookupLanes(Bytes(), hn::LoadU(Bytes(), at),
                                        hn::LoadU(Bytes(), at + lanes),
                                        hn::IndicesFromVec(Bytes(), order));
#endif
    }

    std::size_t vectors() const { return indices.size() / lanes; }

    std::vector<int> sources;
    std::vector<int> starts;
    std::vector<std::uint8_t> indices;
    bool fits = true;
};

const std::uint8_t* rowOf(const Image& image, int y) {
    return reinterpret_cast<const std::uint8_t*>(image.row(y));
}

HWY_INLINE void storeUpTo(hn::Vec<Bytes> values, const Image& output, int y, std::size_t at) {
    auto* to = reinterpret_cast<std::uint8_t*>(output.row(y)) + at;
    if (at + lanes <= output.rowBytes())
        hn::StoreU(values, Bytes(), to);
    else
        hn::StoreN(values, Bytes(), to, output.rowBytes() - at);
}

std::size_t inWholeVectors(std::size_t count) {
    return (count + lanes - 1) / lanes * lanes;
}

bool nearest(const op::Resize& resize, const Image& input, const Positions& window,
             const Image& output) {
    const ImageInfo& info = input.info();
    const int pixel = info.channels * static_cast<int>(bytesOf(info.dtype));
    std::vector<int> sources;
    sources.reserve(inWholeVectors(output.rowBytes()));
    for (int x = 0; x < output.info().width; ++x)
        for (int first = nearestAt(window.columns[x], info.width, resize.width) * pixel, byte = 0;
             byte < pixel; ++byte)
            sources.push_back(first + byte);
    sources.resize(inWholeVectors(sources.size()), sources.back());
    const Shuffles shuffles(std::move(sources), info.width * pixel);
    if (!shuffles.fits && !window.areFew)
        return false;
    inBands(output, output, [&](int begin, int end) HWY_ATTR {
        for (int y = begin; y < end; ++y) {
            const std::uint8_t* row =
                rowOf(input, nearestAt(window.rows[y], info.height, resize.height));
            for (std::size_t group = 0; group < shuffles.vectors(); ++group)
                storeUpTo(shuffles.pick(row, group), output, y, group * lanes);
        }
    });
    return true;
}

HWY_FLATTEN void blendAcross(const std::uint8_t* row, const Shuffles& shuffles,
                             const std::int16_t* weights, std::int16_t* HWY_RESTRICT line) {
    const std::size_t groups = shuffles.vectors();
    for (std::size_t group = 0; group < groups; ++group, weights += lanes, line += lanes / 2) {
        // Each 32 bits hold the two neighbours of one result in their low bytes, and of another
        // above.
        const auto both = hn::BitCast(hn::RebindToUnsigned<Shorts>(), shuffles.pick(row, group));
        const auto sum = [&](auto pairs, const std::int16_t* own) HWY_ATTR {
            return hn::ShiftRight<4>(hn::WidenMulPairwiseAdd(Ints(), hn::BitCast(Shorts(), pairs),
                                                             hn::LoadU(Shorts(), own)));
        };
        const auto even = sum(hn::And(both, hn::Set(hn::DFromV<decltype(both)>(), 255)), weights);
        const auto odd = sum(hn::ShiftRight<8>(both), weights + lanes / 2);
        hn::StoreU(hn::BitCast(Shorts(), hn::Or(even, hn::ShiftLeft<16>(odd))), Shorts(), line);
    }
}

bool linear(const op::Resize& resize, const Image& input, const Positions& window,
            const Image& output) {
    const ImageInfo& info = input.info();
    const std::size_t length = inWholeVectors(output.rowBytes());
    std::vector<int> sources(2 * length);
    std::vector<std::int16_t> weights(2 * length);
    Blend blend{};
    for (int value = 0, x = 0, channel = 0; std::cmp_less(value, length); ++value) {
        if (channel == 0 && x < output.info().width)
            blend = blendAt(window.columns[x++], info.width, resize.width, true);
        const int place = value / 2 * 4 + value % 2;
        sources[place] = blend.first * info.channels + channel;
        sources[place + 2] = std::min(blend.first + 1, info.width - 1) * info.channels + channel;
        const int within = value % (lanes / 2);
        std::ranges::copy(blend.weights,
                          &weights[2 * (value - within) + within % 2 * lanes / 2 + within / 2 * 2]);
        channel = channel + 1 < info.channels ? channel + 1 : 0;
    }
    const Shuffles shuffles(std::move(sources), info.width * info.channels);
    if (!shuffles.fits && !window.areFew)
        return false;
    inBands(output, output, [&](int begin, int end) HWY_ATTR {
        // Neighbouring rows differ in their last bit, so each has its place.
        std::vector<std::int16_t> lines(2 * length);
        std::array held{-1, -1};
        const auto lineOf = [&](int row) HWY_ATTR {
            row = std::clamp(row, 0, info.height - 1);
            std::int16_t* line = &lines[row % 2 * length];
            if (std::exchange(held[row % 2], row) != row)
                blendAcross(rowOf(input, row), shuffles, weights.data(), line);
            return line;
        };
        for (int y = begin; y < end; ++y) {
            const Blend down = blendAt(window.rows[y], info.height, resize.height, false);
            const std::int16_t* upper = lineOf(down.first);
            const std::int16_t* lower = lineOf(down.first + 1);
            const auto upperWeight = hn::Set(Shorts(), down.weights[0]);
            const auto lowerWeight = hn::Set(Shorts(), down.weights[1]);
            const auto at = [&](std::size_t i) HWY_ATTR {
                const auto sum = hn::Add(hn::MulHigh(hn::LoadU(Shorts(), upper + i), upperWeight),
                                         hn::MulHigh(hn::LoadU(Shorts(), lower + i), lowerWeight));
                return hn::ShiftRight<2>(hn::Add(sum, hn::Set(Shorts(), 2)));
            };
            for (std::size_t i = 0; i < length; i += lanes)
                storeUpTo(hn::OrderedDemote2To(Bytes(), at(i), at(i + lanes / 2)), output, y, i);
        }
    });
    return true;
}

bool resizeWindow(const op::Resize& resize, const Image& input, const Positions& window,
                  const Image& output) {
    const ImageInfo& info = input.info();
    if (bytesOf(info.dtype) * info.width * info.channels < 2 * block)
        return false;
    return (resize.interpolation == op::Interpolation::Nearest ? nearest : linear)(resize, input,
                                                                                   window, output);
}

} // namespace
} // namespace auglens::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace auglens::cpu {

HWY_EXPORT(resizeWindow);

namespace {

template <class Column, class Row>
Image resizeAt(const op::Resize& resize, const Image& input, int width, int height,
               const Column& column, const Row& row) {
    ImageInfo info = input.info();
    const bool isOurs =
        resize.interpolation == op::Interpolation::Nearest ||
        (resize.interpolation == op::Interpolation::Linear && info.dtype == DType::UInt8);
    if (!isOurs || resize.scale > 0)
        return {};
    info.width = width;
    info.height = height;
    const Image output(info);
    const Positions wanted{
        {std::from_range, std::views::iota(0, width) | std::views::transform(column)},
        {std::from_range, std::views::iota(0, height) | std::views::transform(row)},
        4.0 * width * height < 1.0 * resize.width * resize.height};
    return HWY_DYNAMIC_DISPATCH(resizeWindow)(resize, input, wanted, output) ? output : Image();
}

} // namespace

Image runInWindow(const op::Resize& resize, const Image& input, const op::Crop& window) {
    return resizeAt(
        resize, input, window.width, window.height, [&](int x) { return window.x + x; },
        [&](int y) { return window.y + y; });
}

Image runThinned(const op::Resize& resize, const Image& input, int width, int height) {
    return resizeAt(
        resize, input, width, height, [&](int x) { return nearestAt(x, resize.width, width); },
        [&](int y) { return nearestAt(y, resize.height, height); });
}

} // namespace auglens::cpu
#endif
