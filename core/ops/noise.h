#pragma once

#include "core/ops/op.h"

namespace auglens {

/// SplitMix64's output function on key ^ part. Saved seeds depend on this arithmetic.
constexpr std::uint64_t keyWith(std::uint64_t key, std::uint64_t part) {
    std::uint64_t mixed = (key ^ part) + 0x9E3779B97F4A7C15;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
    return mixed ^ (mixed >> 31);
}

/// The op's noise on its own grid, as float32. The host makes it, so every device adds the same.
Image noiseField(const op::Noise& noise);

} // namespace auglens
