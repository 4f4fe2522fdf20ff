#pragma once

#include "core/ops/op.h"

namespace auglens {

/// How one axis is resampled: output i is the sum of `count` inputs from first[i] on, each times
/// its weight. They all lie inside the input.
struct Taps {
    int count = 0;
    std::vector<int> first;
    /// `count` for each output.
    std::vector<double> weights;
};

/// OpenCV's positions and weights, which LibTorch's own nearest and area modes do not share.
/// `bothShrink` says that neither axis grows; only then does Area average.
Taps tapsOf(const op::Resize& resize, int from, int to, bool bothShrink);
/// PyTorch's.
Taps tapsOf(const op::Resample& resample, int from, int to);

/// Rounds the weights as PyTorch does for 8 bits, to whole multiples of 2 to the minus the result.
int roundToFixedPoint(Taps& taps);

/// The weight at a distance of the Lanczos kernel that reaches this far.
double lanczos(double distance, int reach);

} // namespace auglens
