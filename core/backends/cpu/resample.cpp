// PyTorch's resize. Eight bits are summed in its fixed point, so the bytes are the same.

#include "core/backends/cpu/resample.h"

#include "core/backends/cpu/bands.h"
#include "core/ops/taps.h"

#include <opencv2/core/utility.hpp>

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backends/cpu/resample.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#ifndef AUGLENS_RESAMPLE_TYPES
#define AUGLENS_RESAMPLE_TYPES
namespace auglens::cpu {

/// Taps in fixed point, taken two at a time.
struct PairedTaps {
    /// Zeros fill the count up to an even `multiple`.
    PairedTaps(Taps taps, int multiple)
        : bits(roundToFixedPoint(taps)),
          pairs((taps.count + multiple - 1) / multiple * multiple / 2),
          first(std::move(taps.first)), weights(first.size() * pairs) {
        for (std::size_t output = 0; output < first.size(); ++output)
            for (int tap = 0; tap < taps.count; ++tap)
                weights[output * pairs + tap / 2] |=
                    (static_cast<int>(taps.weights[output * taps.count + tap]) & 0xFFFFU)
                    << (16 * (tap % 2));
    }

    int bits;
    int pairs;
    std::vector<int> first;
    /// Two of 16 bits in each.
    std::vector<std::uint32_t> weights;
};

} // namespace auglens::cpu
#endif

HWY_BEFORE_NAMESPACE();
namespace auglens::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Across a row, each block of 16 bytes in a vector takes two taps.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
constexpr int blocks = 2;
#else
constexpr int blocks = 1;
#endif

/// Four rows at once, each with a pixel's channels in one vector.
void bytesAcross(const Image& input, const Image& output, const PairedTaps& taps, int begin,
                 int end) {
    const hn::Full128<std::uint8_t> bytes;
    const hn::Full128<std::int16_t> shorts;
    const hn::Full128<std::int32_t> ints;
    const int channels = input.info().channels;
    // Spreads two neighbouring pixels into pairs of 16 bits, one pair for each channel.
    const hn::FixedTag<std::uint8_t, 16 * blocks> wideBytes;
    const hn::Repartition<std::int16_t, decltype(wideBytes)> wideShorts;
    const hn::Repartition<std::int32_t, decltype(wideBytes)> wideInts;
    std::array<std::uint8_t, 16 * blocks> order;
    for (int lane = 0; lane < 16 * blocks; ++lane)
        order[lane] =
            lane % 2 == 1 ? 0x80 : (lane % 16 / 4 + (lane / 2 % 2 + lane / 16 * 2) * channels) % 16;
    const auto spread = hn::LoadU(wideBytes, order.data());
    const auto toBlocks = hn::IndicesFromVec(wideInts, hn::ShiftRight<2>(hn::Iota(wideInts, 0)));

    // Copies, because whole vectors are read and written past a row's end.
    const std::size_t fromLength = static_cast<std::size_t>(input.info().width) * channels;
    const std::size_t toLength = output.rowBytes();
    const std::size_t fromStep = fromLength + 32;
    const std::size_t toStep = toLength + 32;
    std::vector<std::uint8_t> from(4 * fromStep);
    std::vector<std::uint8_t> to(4 * toStep);
    const int pairs = taps.pairs;
    const int bits = taps.bits;
    for (int y = begin; y < end; y += 4) {
        const int rows = std::min(4, end - y);
        for (int row = 0; row < rows; ++row)
            std::memcpy(&from[row * fromStep], input.row(y + row), fromLength);
        const std::uint32_t* weights = taps.weights.data();
        const std::uint8_t* const source = from.data();
        std::uint8_t* target = to.data();
        for (const int first : taps.first) {
            auto a = hn::Zero(wideInts), b = a, c = a, d = a;
            const std::uint8_t* at = source + first * channels;
            for (int pair = 0; pair < pairs;
                 pair += blocks, weights += blocks, at += 2 * blocks * channels) {
                const auto both = hn::BitCast(
                    wideShorts,
                    hn::TableLookupLanes(
                        hn::ResizeBitCast(
                            wideInts, hn::LoadU(hn::FixedTag<std::uint32_t, blocks>(), weights)),
                        toBlocks));
                const auto term = [&](int row) HWY_ATTR {
                    const auto values = hn::TableLookupBytesOr0(
                        hn::LoadDup128(wideBytes, at + row * fromStep), spread);
                    return hn::WidenMulPairwiseAdd(wideInts, hn::BitCast(wideShorts, values), both);
                };
                a = hn::Add(a, term(0));
                b = hn::Add(b, term(1));
                c = hn::Add(c, term(2));
                d = hn::Add(d, term(3));
            }
            const auto total = [&](auto sums) HWY_ATTR {
                auto sum = hn::Add(hn::ResizeBitCast(ints, sums), hn::Set(ints, 1 << (bits - 1)));
                if constexpr (sizeof(sums) > 16)
                    sum = hn::Add(sum, hn::UpperHalf(hn::Half<hn::DFromV<decltype(sums)>>(), sums));
                return hn::ShiftRightSame(sum, bits);
            };
            const auto narrowed = [&](auto one, auto other) HWY_ATTR {
                return hn::OrderedDemote2To(shorts, total(one), total(other));
            };
            std::array<std::uint8_t, 16> pixels;
            hn::StoreU(hn::OrderedDemote2To(bytes, narrowed(a, b), narrowed(c, d)), bytes,
                       pixels.data());
            for (int row = 0; row < 4; ++row)
                std::memcpy(target + row * toStep, &pixels[4 * row], 4);
            target += channels;
        }
        for (int row = 0; row < rows; ++row)
            std::memcpy(output.row(y + row), &to[row * toStep], toLength);
    }
}

void bytesDown(const Image& input, const Image& output, const PairedTaps& taps, int begin,
               int end) {
    const hn::ScalableTag<std::int16_t> shorts;
    const hn::RepartitionToWide<decltype(shorts)> ints;
    const hn::Rebind<std::uint8_t, decltype(shorts)> bytes;
    const std::size_t length = output.rowBytes();
    const std::size_t lanes = hn::Lanes(bytes);
    std::vector<const std::uint8_t*> rows(2 * taps.pairs);
    for (int y = begin; y < end; ++y) {
        for (int row = taps.first[y]; const std::uint8_t*& start : rows)
            start = reinterpret_cast<const std::uint8_t*>(
                input.row(std::min(row++, input.info().height - 1)));
        const std::uint32_t* weights = &taps.weights[y * taps.pairs];
        auto* to = reinterpret_cast<std::uint8_t*>(output.row(y));
        const auto sumAt = [&](const auto& load) HWY_ATTR {
            auto lower = hn::Set(ints, 1 << (taps.bits - 1));
            auto upper = lower;
            for (int pair = 0; pair < taps.pairs; ++pair) {
                const auto one = hn::PromoteTo(shorts, load(rows[2 * pair]));
                const auto other = hn::PromoteTo(shorts, load(rows[2 * pair + 1]));
                const auto both = hn::BitCast(shorts, hn::Set(ints, weights[pair]));
                lower =
                    hn::Add(lower, hn::WidenMulPairwiseAdd(
                                       ints, hn::InterleaveWholeLower(shorts, one, other), both));
                upper =
                    hn::Add(upper, hn::WidenMulPairwiseAdd(
                                       ints, hn::InterleaveWholeUpper(shorts, one, other), both));
            }
            return hn::DemoteTo(bytes,
                                hn::OrderedDemote2To(shorts, hn::ShiftRightSame(lower, taps.bits),
                                                     hn::ShiftRightSame(upper, taps.bits)));
        };
        std::size_t x = 0;
        for (; x + lanes <= length; x += lanes)
            hn::StoreU(
                sumAt([&](const std::uint8_t* row) HWY_ATTR { return hn::LoadU(bytes, row + x); }),
                bytes, to + x);
        hn::StoreN(sumAt([&](const std::uint8_t* row)
                             HWY_ATTR { return hn::LoadN(bytes, row + x, length - x); }),
                   bytes, to + x, length - x);
    }
}

/// Without rounding between the passes the order is free, so each output row is made by itself.
template <class Type, int channels>
void floatRows(const Image& input, const Image& output, const Taps& across, const Taps& down,
               int begin, int end) {
    const std::vector<float> weights(across.weights.begin(), across.weights.end());
    std::vector<float> line(static_cast<std::size_t>(input.info().width) * channels + maxChannels);
    for (int y = begin; y < end; ++y) {
        std::ranges::fill(line, 0);
        for (int tap = 0; tap < down.count; ++tap) {
            const auto* from = reinterpret_cast<const Type*>(input.row(down.first[y] + tap));
            const auto weight = static_cast<float>(down.weights[y * down.count + tap]);
            for (std::size_t i = 0; i < line.size() - maxChannels; ++i)
                line[i] += weight * static_cast<float>(from[i]);
        }
        auto* to = reinterpret_cast<Type*>(output.row(y));
        for (const float* weight = weights.data(); const int first : across.first) {
            std::array<float, channels == 3 ? 4 : channels> sum{};
            for (int tap = 0; tap < across.count; ++tap, ++weight)
                for (std::size_t channel = 0; channel < sum.size(); ++channel)
                    sum[channel] += *weight * line[(first + tap) * channels + channel];
            for (int channel = 0; channel < channels; ++channel)
                *to++ = static_cast<Type>(std::is_integral_v<Type>
                                              ? std::clamp(sum[channel], 0.0F, 65535.0F)
                                              : sum[channel]);
        }
    }
}

void otherRows(const Image& input, const Image& output, const Taps& across, const Taps& down,
               int begin, int end) {
    withTypeOf(input.info().dtype, [&]<class Type>(Type) HWY_ATTR {
        if constexpr (sizeof(Type) > 1)
            std::array{floatRows<Type, 1>, floatRows<Type, 2>, floatRows<Type, 3>,
                       floatRows<Type, 4>}[input.info().channels - 1](input, output, across, down,
                                                                      begin, end);
    });
}

} // namespace
} // namespace auglens::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace auglens::cpu {
namespace {

HWY_EXPORT(bytesAcross);
HWY_EXPORT(bytesDown);
HWY_EXPORT(otherRows);

void pickNearest(const Image& input, const Image& output, const Taps& across, const Taps& down) {
    withTypeOf(input.info().dtype, [&]<class Type>(Type) {
        std::vector<int> sources;
        for (const int column : across.first)
            for (int channel = 0; channel < input.info().channels; ++channel)
                sources.push_back(column * input.info().channels + channel);
        for (int y = 0; y < output.info().height; ++y)
            std::ranges::transform(sources, reinterpret_cast<Type*>(output.row(y)),
                                   [from = reinterpret_cast<const Type*>(input.row(down.first[y]))](
                                       int source) { return from[source]; });
    });
}

} // namespace

void kernel(const op::Resample& resample, const Image& input, const Image& output) {
    ImageInfo info = input.info();
    const Taps across = tapsOf(resample, info.width, resample.width);
    const Taps down = tapsOf(resample, info.height, resample.height);
    if (across.count == 1 && down.count == 1) {
        pickNearest(input, output, across, down);
    } else if (info.dtype != DType::UInt8) {
        inBands(input, output, [&](int begin, int end) {
            HWY_DYNAMIC_DISPATCH(otherRows)(input, output, across, down, begin, end);
        });
    } else {
        info.width = resample.width;
        const Image between(info);
        inBands(input, between, [&, taps = PairedTaps(across, 4)](int begin, int end) {
            HWY_DYNAMIC_DISPATCH(bytesAcross)(input, between, taps, begin, end);
        });
        inBands(between, output, [&, taps = PairedTaps(down, 2)](int begin, int end) {
            HWY_DYNAMIC_DISPATCH(bytesDown)(between, output, taps, begin, end);
        });
    }
}

} // namespace auglens::cpu
#endif
