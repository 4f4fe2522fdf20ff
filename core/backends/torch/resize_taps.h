#pragma once

#include "core/ops/op.h"

namespace auglens::libtorch {

/// How one axis is resampled: output i is the sum over taps t of weights[t][i] *
/// input[indices[t][i]].
struct Taps {
    std::vector<std::vector<std::int64_t>> indices;
    std::vector<std::vector<float>> weights;
};

/// OpenCV's positions and weights, which LibTorch's own nearest and area modes do not share.
/// `bothShrink` says that neither axis grows; only then does Area average.
Taps resizeTaps(int from, int to, op::Interpolation interpolation, bool bothShrink);

} // namespace auglens::libtorch
