#pragma once

#include "core/ops/op.h"

/// Vector kernels for the usual 8-bit case of an op. `output` is allocated, and contiguous. Each
/// returns false, and does nothing, for another case.
namespace auglens::cpu {

bool runOnBytes(const op::Filter& filter, const Image& input, const Image& output);
bool runOnBytes(const op::Noise& noise, const Image& input, const Image& output);

} // namespace auglens::cpu
