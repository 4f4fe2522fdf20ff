#pragma once

#include "core/dataset/dataset.h"
#include "core/pipeline/planner.h"

namespace auglens {

/// The data set's samples, for stages that mix. It refers to `dataset`, and keeps the last few that
/// it read, so one thread at a time may use it.
Partners partnersIn(const Dataset& dataset, const InputSpec& input);

} // namespace auglens
