#pragma once

#include "core/ops/op.h"

#include <span>

namespace auglens::cpu {

/// The same ops, with each crop as early as it gives the same bytes, so that less is computed.
std::vector<Op> withEarlyCrops(const ImageInfo& input, std::span<const Op> ops);

} // namespace auglens::cpu
