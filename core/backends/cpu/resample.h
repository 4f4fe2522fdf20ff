#pragma once

#include "core/ops/op.h"

namespace auglens::cpu {

/// `output` is allocated, and contiguous.
void kernel(const op::Resample& resample, const Image& input, const Image& output);

} // namespace auglens::cpu
