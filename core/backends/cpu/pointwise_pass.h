#pragma once

#include "core/ops/op.h"

#include <span>

namespace auglens::cpu {

using ByteTables = std::array<op::Table, maxChannels>;
/// All but Channels and Linear need 8-bit values.
using PointwiseStep =
    std::variant<ByteTables, op::HsvTables, op::GreyBlend, op::Channels, op::Linear>;

/// Computes the pixels `first` up to `last`, counted along the rows. The two images may differ in
/// layout; `output` is contiguous and has the dtype and channels that the steps lead to. The input
/// is read through `mirrors`, which must not transpose.
void runPointwise(const Image& input, const Image& output, std::span<const PointwiseStep> steps,
                  int first, int last, const op::Flip& mirrors = {.columns = false});

} // namespace auglens::cpu
