// Vector kernels on the planes of one tile, compiled once per instruction set. A plane is aligned
// and has room for whole vectors, so only the copies to and from an image need to handle a tail.

#if defined(AUGLENS_PLANE_KERNELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef AUGLENS_PLANE_KERNELS_INL_H
#undef AUGLENS_PLANE_KERNELS_INL_H
#else
#define AUGLENS_PLANE_KERNELS_INL_H
#endif

#include "core/ops/op.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace auglens::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr int tilePixels = 1024;

using Floats = hn::ScalableTag<float>;
using Ints = hn::RebindToSigned<Floats>;
using FloatVector = hn::Vec<Floats>;
using IntVector = hn::Vec<Ints>;

HWY_INLINE int floatLanes() {
    return static_cast<int>(hn::Lanes(Floats()));
}

HWY_INLINE FloatVector all(float value) {
    return hn::Set(Floats(), value);
}

HWY_INLINE IntVector loadInts(const std::uint8_t* bytes) {
    return hn::PromoteTo(Ints(), hn::Load(hn::Rebind<std::uint8_t, Ints>(), bytes));
}

HWY_INLINE FloatVector loadFloats(const std::uint8_t* bytes) {
    return hn::ConvertTo(Floats(), loadInts(bytes));
}

HWY_INLINE FloatVector loadFloats(const float* floats) {
    return hn::Load(Floats(), floats);
}

/// Saturates to 0..255.
HWY_INLINE void storeBytes(IntVector values, std::uint8_t* bytes) {
    const hn::Rebind<std::uint8_t, Ints> tag;
    hn::Store(hn::DemoteTo(tag, values), tag, bytes);
}

HWY_INLINE void storeTruncated(FloatVector values, std::uint8_t* bytes) {
    storeBytes(hn::ConvertInRangeTo(Ints(), values), bytes);
}

/// a * b + c with one rounding, as OpenCV's AVX2 code has it, whatever this instruction set has.
template <class Vector>
HWY_INLINE Vector fusedMulAdd(Vector a, Vector b, Vector c) {
#if HWY_NATIVE_FMA
    return hn::MulAdd(a, b, c);
#else
    const hn::DFromV<Vector> tag;
    const hn::RepartitionToWide<decltype(tag)> wide;
    const hn::Half<decltype(tag)> half;
    return hn::Combine(
        tag,
        hn::DemoteTo(half, hn::MulAdd(hn::PromoteUpperTo(wide, a), hn::PromoteUpperTo(wide, b),
                                      hn::PromoteUpperTo(wide, c))),
        hn::DemoteTo(half, hn::MulAdd(hn::PromoteLowerTo(wide, a), hn::PromoteLowerTo(wide, b),
                                      hn::PromoteLowerTo(wide, c))));
#endif
}

/// To the nearest whole number, or the even one of two, for values within 2^22. The sum leaves it
/// in the lowest bits, with no check for overflow as NearestInt has.
template <class Vector>
HWY_INLINE auto roundedSmall(Vector values) {
    const hn::RebindToSigned<hn::DFromV<Vector>> ints;
    const Vector shift = hn::Set(hn::DFromV<Vector>(), 0x1.8p23F);
    return hn::Sub(hn::BitCast(ints, hn::Add(values, shift)), hn::BitCast(ints, shift));
}

enum class Direction : std::uint8_t { Load, Store };

template <Direction direction, class Stored, class Held>
void copyPlane(Stored* image, std::ptrdiff_t stride, Held* plane, int count) {
    if (std::is_same_v<Stored, Held> && stride == 1) {
        if constexpr (direction == Direction::Load)
            std::memcpy(plane, image, sizeof(Held) * count);
        else
            std::memcpy(image, plane, sizeof(Held) * count);
        return;
    }
    for (int i = 0; i < count; ++i) {
        if constexpr (direction == Direction::Load)
            plane[i] = static_cast<Held>(image[i * stride]);
        else
            image[i * stride] = static_cast<Stored>(plane[i]);
    }
}

/// Copies whole vectors of three-channel pixels, and returns how many pixels that was.
template <Direction direction, class Type>
int copyTriples(Type* pixels, Type* first, Type* second, Type* third, int count) {
    const hn::ScalableTag<Type> tag;
    const int lanes = static_cast<int>(hn::Lanes(tag));
    int i = 0;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
    // With shuffles across whole vectors, each result takes two steps, and Highway's own far more.
    if constexpr (sizeof(Type) == 1) {
        static constexpr auto orders = [] {
            std::array<std::uint8_t, 192> order{};
            for (int place = 0; place < 192; ++place)
                order[place] = direction == Direction::Load ? place % 64 * 3 + place / 64
                                                            : place % 3 * 64 + place / 3;
            return order;
        }();
        for (; i + lanes <= count; i += lanes, pixels += 3 * lanes) {
            const std::array<Type*, 3> whole{pixels, pixels + lanes, pixels + 2 * lanes};
            const std::array<Type*, 3> planes{first + i, second + i, third + i};
            const auto& from = direction == Direction::Load ? whole : planes;
            const auto a = hn::LoadU(tag, from[0]), b = hn::LoadU(tag, from[1]),
                       c = hn::LoadU(tag, from[2]);
            HWY_UNROLL(3)
            for (int part = 0; part < 3; ++part) {
                const auto order = hn::LoadU(tag, &orders[64 * part]);
                const auto within = hn::IndicesFromVec(tag, hn::And(order, hn::Set(tag, 127)));
                hn::StoreU(hn::IfThenElse(hn::TestBit(order, hn::Set(tag, 128)),
                                          hn::TableLookupLanes(c, within),
                                          hn::TwoTablesLookupLanes(tag, a, b, within)),
                           tag, (direction == Direction::Load ? planes : whole)[part]);
            }
        }
    }
#endif
    for (; i + lanes <= count; i += lanes, pixels += 3 * hn::Lanes(tag)) {
        if constexpr (direction == Direction::Load) {
            hn::Vec<decltype(tag)> a, b, c;
            hn::LoadInterleaved3(tag, pixels, a, b, c);
            hn::Store(a, tag, first + i);
            hn::Store(b, tag, second + i);
            hn::Store(c, tag, third + i);
        } else {
            hn::StoreInterleaved3(hn::Load(tag, first + i), hn::Load(tag, second + i),
                                  hn::Load(tag, third + i), tag, pixels);
        }
    }
    return i;
}

template <class Type>
void reverse(Type* plane, int count) {
    const hn::ScalableTag<Type> tag;
    const auto lanes = static_cast<std::ptrdiff_t>(hn::Lanes(tag));
    Type* end = plane + count;
    // The last two vectors may overlap.
    for (; end - plane >= lanes; plane += lanes, end -= lanes) {
        const auto first = hn::LoadU(tag, plane);
        hn::StoreU(hn::Reverse(tag, hn::LoadU(tag, end - lanes)), tag, plane);
        hn::StoreU(hn::Reverse(tag, first), tag, end - lanes);
    }
    if (plane < end)
        std::reverse(plane, end);
}

// The colour kernels choose and compare on whole vectors of bytes. For arithmetic they take every
// fourth byte in turn, so no value has to leave its 32 bits.
using Bytes = hn::Repartition<std::uint8_t, Floats>;
using ByteVector = hn::Vec<Bytes>;

HWY_INLINE ByteVector allBytes(int value) {
    return hn::Set(Bytes(), static_cast<std::uint8_t>(value));
}

/// Byte 0 to 3 of each 32 bits.
template <class Words>
HWY_INLINE auto quarterOf(Words words, int quarter) {
    const hn::Repartition<std::int32_t, hn::DFromV<Words>> ints;
    const auto order = hn::Or(hn::ShiftLeft<2>(hn::And(hn::Iota(ints, 0), hn::Set(ints, 3))),
                              hn::Set(ints, static_cast<std::int32_t>(0x80808000) + quarter));
    return hn::ConvertTo(hn::RebindToFloat<decltype(ints)>(),
                         hn::TableLookupBytesOr0(hn::BitCast(ints, words), order));
}

/// Puts values from 0 to 255 there.
HWY_INLINE void setQuarter(ByteVector& bytes, int quarter, IntVector values) {
    bytes = hn::Or(bytes, hn::BitCast(Bytes(), hn::ShiftLeftSame(values, 8 * quarter)));
}

/// offset + numerator * round(scale / divisor) in 12-bit fixed point, rounded half up; it must not
/// be negative. Every product stays below 2^24, so floats hold it exactly.
HWY_INLINE IntVector fixedPointRatio(FloatVector numerator, float scale, FloatVector divisor,
                                     float offset) {
    const FloatVector factor = hn::Round(hn::Div(all(scale * 4096), divisor));
    return hn::ConvertInRangeTo(
        Ints(), hn::MulAdd(hn::Mul(numerator, factor), all(1.0F / 4096), all(offset + 0.5F)));
}

/// In place: red becomes hue, green saturation and blue value.
HWY_FLATTEN inline void rgbToHsv(std::uint8_t* reds, std::uint8_t* greens, std::uint8_t* blues,
                                 int count) {
    for (int i = 0; i < count; i += 4 * floatLanes()) {
        const ByteVector r = hn::Load(Bytes(), reds + i);
        const ByteVector g = hn::Load(Bytes(), greens + i);
        const ByteVector b = hn::Load(Bytes(), blues + i);
        const ByteVector value = hn::Max(r, hn::Max(g, b));
        const ByteVector chroma = hn::Sub(value, hn::Min(r, hn::Min(g, b)));
        const auto byTop = [&](ByteVector ifRed, ByteVector ifGreen, ByteVector ifBlue) HWY_ATTR {
            return hn::IfThenElse(hn::Eq(value, r), ifRed,
                                  hn::IfThenElse(hn::Eq(value, g), ifGreen, ifBlue));
        };
        // The hue's numerator is (sixth - 1) * chroma + rise, and a grey has 0 for both.
        const ByteVector next = byTop(g, b, r);
        const ByteVector previous = byTop(b, r, g);
        const auto falls = hn::Lt(next, previous);
        const ByteVector rise = hn::Add(hn::Sub(next, previous), hn::IfThenElseZero(falls, chroma));
        const ByteVector sixth =
            hn::Add(byTop(allBytes(1), allBytes(3), allBytes(5)), hn::VecFromMask(Bytes(), falls));
        const ByteVector divisor = hn::Max(chroma, allBytes(1));
        ByteVector hue = allBytes(0);
        ByteVector saturation = allBytes(0);
        HWY_UNROLL(4)
        for (int quarter = 0; quarter < 4; ++quarter) {
            const FloatVector span = quarterOf(divisor, quarter);
            const FloatVector numerator = hn::MulAdd(quarterOf(sixth, quarter), span,
                                                     hn::Sub(quarterOf(rise, quarter), span));
            setQuarter(hue, quarter, fixedPointRatio(numerator, 30, span, 30));
            setQuarter(
                saturation, quarter,
                fixedPointRatio(span, 255, quarterOf(hn::Max(value, allBytes(1)), quarter), 0));
        }
        hn::Store(
            hn::Add(hue, hn::IfThenElse(hn::Lt(hue, allBytes(30)), allBytes(150), allBytes(-30))),
            Bytes(), reds + i);
        hn::Store(hn::IfThenZeroElse(hn::Eq(chroma, allBytes(0)), saturation), Bytes(), greens + i);
        hn::Store(value, Bytes(), blues + i);
    }
}

/// The way back, truncating as OpenCV's vector lanes do. Hues run to 180 inclusive.
HWY_FLATTEN inline void hsvToRgb(std::uint8_t* hues, std::uint8_t* saturations,
                                 std::uint8_t* values, int count) {
    for (int i = 0; i < count; i += 4 * floatLanes()) {
        const ByteVector hue = hn::Load(Bytes(), hues + i);
        const ByteVector saturation = hn::Load(Bytes(), saturations + i);
        const ByteVector top = hn::Load(Bytes(), values + i);
        const auto below = [&](int limit, ByteVector then, ByteVector otherwise) HWY_ATTR {
            return hn::IfThenElse(hn::Lt(hue, allBytes(limit)), then, otherwise);
        };
        // In each sixth of the wheel one channel is at the top, one at the bottom, and one moves,
        // by the distance to the nearest odd sixth.
        const ByteVector odd =
            below(60, allBytes(1), below(120, allBytes(3), below(180, allBytes(5), allBytes(7))));
        ByteVector moving = allBytes(0);
        ByteVector bottom = allBytes(0);
        HWY_UNROLL(4)
        for (int quarter = 0; quarter < 4; ++quarter) {
            const FloatVector slope = hn::AbsDiff(hn::Mul(quarterOf(hue, quarter), all(6.0F / 180)),
                                                  quarterOf(odd, quarter));
            const FloatVector minusS = hn::Mul(quarterOf(saturation, quarter), all(-1.0F / 255));
            const FloatVector value = hn::Mul(quarterOf(top, quarter), all(1.0F / 255));
            const auto level = [&](FloatVector share) HWY_ATTR {
                return hn::ConvertInRangeTo(Ints(), hn::Mul(hn::Mul(value, share), all(255)));
            };
            setQuarter(moving, quarter, level(fusedMulAdd(minusS, slope, all(1))));
            setQuarter(bottom, quarter, level(hn::Add(all(1), minusS)));
        }
        hn::Store(below(30, top, below(60, moving, below(120, bottom, below(150, moving, top)))),
                  Bytes(), hues + i);
        hn::Store(below(30, moving, below(90, top, below(120, moving, below(180, bottom, moving)))),
                  Bytes(), saturations + i);
        hn::Store(below(60, bottom, below(90, moving, below(150, top, below(180, moving, bottom)))),
                  Bytes(), values + i);
    }
}

HWY_FLATTEN inline void blendWithGrey(std::uint8_t* reds, std::uint8_t* greens, std::uint8_t* blues,
                                      double colour, float bias, int count) {
    const FloatVector ownShare = all(static_cast<float>(colour));
    const FloatVector greyShare = all(static_cast<float>(1 - colour));
    for (int i = 0; i < count; i += 4 * floatLanes()) {
        const ByteVector red = hn::Load(Bytes(), reds + i);
        const ByteVector green = hn::Load(Bytes(), greens + i);
        const ByteVector blue = hn::Load(Bytes(), blues + i);
        ByteVector first = allBytes(0), second = first, third = first;
        HWY_UNROLL(4)
        for (int quarter = 0; quarter < 4; ++quarter) {
            const FloatVector r = quarterOf(red, quarter);
            const FloatVector g = quarterOf(green, quarter);
            const FloatVector b = quarterOf(blue, quarter);
            const FloatVector weighted =
                hn::MulAdd(r, all(op::greyWeights[0]),
                           hn::MulAdd(g, all(op::greyWeights[1]),
                                      hn::MulAdd(b, all(op::greyWeights[2]), all(0.5F))));
            const FloatVector grey = hn::Add(hn::Mul(hn::Floor(weighted), greyShare), all(bias));
            const auto blended = [&](FloatVector own) HWY_ATTR {
                return roundedSmall(hn::Clamp(fusedMulAdd(own, ownShare, grey), all(0), all(255)));
            };
            setQuarter(first, quarter, blended(r));
            setQuarter(second, quarter, blended(g));
            setQuarter(third, quarter, blended(b));
        }
        hn::Store(first, Bytes(), reds + i);
        hn::Store(second, Bytes(), greens + i);
        hn::Store(third, Bytes(), blues + i);
    }
}

inline void blendWithTruncatedGrey(std::uint8_t* reds, std::uint8_t* greens, std::uint8_t* blues,
                                   double colour, int count) {
    const FloatVector ownShare = all(static_cast<float>(colour));
    const FloatVector greyShare = all(static_cast<float>(1 - colour));
    const auto [red, green, blue] = op::truncatedGreyWeights;
    for (int i = 0; i < count; i += floatLanes()) {
        const FloatVector r = loadFloats(reds + i);
        const FloatVector g = loadFloats(greens + i);
        const FloatVector b = loadFloats(blues + i);
        const FloatVector grey =
            hn::Floor(fusedMulAdd(b, all(blue), fusedMulAdd(g, all(green), hn::Mul(r, all(red)))));
        storeTruncated(fusedMulAdd(grey, greyShare, hn::Mul(r, ownShare)), reds + i);
        storeTruncated(fusedMulAdd(grey, greyShare, hn::Mul(g, ownShare)), greens + i);
        storeTruncated(fusedMulAdd(grey, greyShare, hn::Mul(b, ownShare)), blues + i);
    }
}

template <class Source>
void mapLinear(const op::Linear& linear, int channel, const Source* from, float* to, int count) {
    const FloatVector subtract = all(linear.subtract[channel]);
    const FloatVector multiply = all(linear.multiply[channel]);
    const FloatVector divide = all(linear.divide[channel]);
    const FloatVector add = all(linear.add[channel]);
    const FloatVector low = all(linear.low);
    const FloatVector high = all(linear.high);
    const bool divides = linear.divide[channel] != 1;
    const bool clips = std::isfinite(linear.low) || std::isfinite(linear.high);
    const bool isWhole = !isFloat(linear.dtype);
    const bool truncates = linear.rounding == op::Rounding::Truncate;
    for (int i = 0; i < count; i += floatLanes()) {
        FloatVector x = hn::Mul(hn::Sub(loadFloats(from + i), subtract), multiply);
        x = hn::Add(divides ? hn::Div(x, divide) : x, add);
        // Comparisons, not Min and Max: NaN must survive on every instruction set.
        if (clips)
            x = hn::IfThenElse(hn::Lt(x, low), low, hn::IfThenElse(hn::Gt(x, high), high, x));
        if (isWhole)
            x = hn::IfThenZeroElse(hn::IsNaN(x), truncates ? hn::Trunc(x) : hn::Round(x));
        hn::StoreU(x, Floats(), to + i);
    }
}

inline void narrow(const float* from, std::uint8_t* to, int count) {
    for (int i = 0; i < count; i += floatLanes())
        storeTruncated(loadFloats(from + i), to + i);
}

} // namespace auglens::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
