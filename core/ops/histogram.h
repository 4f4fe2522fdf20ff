#pragma once

#include "core/ops/op.h"

namespace auglens {

using Histogram = std::array<std::int64_t, 256>;

/// The table that `equalise` amounts to for a channel with this histogram.
op::Table tableFor(const op::Equalise& equalise, const Histogram& counts, int channel);

} // namespace auglens
