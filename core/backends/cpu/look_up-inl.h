// Takes bytes through a table of 256 entries, compiled once per instruction set.

#if defined(AUGLENS_LOOK_UP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef AUGLENS_LOOK_UP_INL_H
#undef AUGLENS_LOOK_UP_INL_H
#else
#define AUGLENS_LOOK_UP_INL_H
#endif

#include "core/ops/op.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace auglens::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Many tables only shift the level, or mask and flip bits, which is far cheaper than looking up.
/// Returns how many values were done so; 0 for any other table.
inline int computeInstead(const op::Table& table, const std::uint8_t* from, std::uint8_t* to,
                          int count) {
    const hn::CappedTag<std::uint8_t, 64> tag;
    const int lanes = static_cast<int>(hn::Lanes(tag));
    const auto applyIfSame = [&](const auto& rule) HWY_ATTR {
        for (int i = 0; i < 256; i += lanes) {
            const auto levels = hn::Add(hn::Iota(tag, 0), hn::Set(tag, i));
            if (!hn::AllTrue(tag, hn::Eq(rule(levels), hn::LoadU(tag, &table[i]))))
                return 0;
        }
        for (int i = 0; i + lanes <= count; i += lanes)
            hn::StoreU(rule(hn::LoadU(tag, from + i)), tag, to + i);
        return count / lanes * lanes;
    };
    const auto black = hn::Set(tag, table.front());
    const auto white = hn::Set(tag, table.back());
    if (const int done = applyIfSame([&](auto levels) HWY_ATTR {
            return hn::SaturatedSub(hn::SaturatedAdd(levels, black), hn::Not(white));
        }))
        return done;
    return applyIfSame([&](auto levels) HWY_ATTR {
        return hn::Xor(hn::And(levels, hn::Xor(black, white)), black);
    });
}

/// `from` and `to` may be the same, and need not be planes.
inline void lookUp(const op::Table& table, const std::uint8_t* from, std::uint8_t* to, int count) {
    int i = computeInstead(table, from, to, count);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
    // The table fits in four registers, and one instruction looks into two of them.
    const hn::ScalableTag<std::uint8_t> tag;
    const auto t0 = hn::LoadU(tag, table.data());
    const auto t1 = hn::LoadU(tag, table.data() + 64);
    const auto t2 = hn::LoadU(tag, table.data() + 128);
    const auto t3 = hn::LoadU(tag, table.data() + 192);
    for (; i + 64 <= count; i += 64) {
        const auto values = hn::LoadU(tag, from + i);
        const auto within = hn::IndicesFromVec(tag, hn::And(values, hn::Set(tag, 127)));
        hn::StoreU(hn::IfThenElse(hn::TestBit(values, hn::Set(tag, 128)),
                                  hn::TwoTablesLookupLanes(tag, t2, t3, within),
                                  hn::TwoTablesLookupLanes(tag, t0, t1, within)),
                   tag, to + i);
    }
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
    // A shuffle looks into 16 entries, and gives 0 for a negative index. So each row of 16 holds
    // its difference from the row before, and those up to a value's own row add up to its entry.
    const hn::ScalableTag<std::uint8_t> tag;
    const auto row = [&](int number) HWY_ATTR { return hn::LoadDup128(tag, &table[16 * number]); };
    hn::Vec<decltype(tag)> steps[16]; // NOLINT(modernize-avoid-c-arrays)
    for (int number = 0; number < 16; ++number)
        steps[number] = number % 8 == 0 ? row(number) : hn::Xor(row(number), row(number - 1));
    for (const int lanes = hn::Lanes(tag); i + lanes <= count; i += lanes) {
        const auto values = hn::LoadU(tag, from + i);
        auto index = hn::And(values, hn::Set(tag, 127));
        auto dark = hn::Zero(tag), bright = dark;
        HWY_UNROLL(8)
        for (int number = 0; number < 8; ++number) {
            dark = hn::Xor(dark, hn::TableLookupBytesOr0(steps[number], index));
            bright = hn::Xor(bright, hn::TableLookupBytesOr0(steps[8 + number], index));
            index = hn::Sub(index, hn::Set(tag, 16));
        }
        hn::StoreU(hn::IfThenElse(hn::TestBit(values, hn::Set(tag, 128)), bright, dark), tag,
                   to + i);
    }
#endif
    HWY_UNROLL(8)
    for (; i < count; ++i)
        to[i] = table[from[i]];
}

inline void lookUp(const op::Table& table, std::uint8_t* plane, int count) {
    lookUp(table, plane, plane, count);
}

} // namespace auglens::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
