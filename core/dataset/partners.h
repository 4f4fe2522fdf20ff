#pragma once

#include "core/dataset/dataset.h"
#include "core/pipeline/planner.h"

namespace auglens {

/// The data set's samples, for stages that mix and views that show several. It refers to `dataset`,
/// and keeps the last ones that it read. Threads may share it.
Partners partnersIn(const Dataset& dataset, const InputSpec& input, Wanted wanted = {});

} // namespace auglens
