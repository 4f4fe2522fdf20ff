#pragma once

#include "core/backends/torch/tensors.h"
#include "core/ops/op.h"

#include <span>

namespace auglens::libtorch {

/// One image on its way through its ops.
struct Run {
    Tensor image;
    ImageInfo info;
    std::span<const Op> ops;
};

/// Runs them all to their ends. Where several are at the same kind of common op, it runs once for
/// them all.
void finish(std::span<Run> runs);

} // namespace auglens::libtorch
