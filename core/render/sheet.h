#pragma once

#include "core/pipeline/trace.h"

namespace auglens {

/// An RGB picture of the input and every stage side by side, with labels and captions. The trace
/// must have been run to its end.
Image stageSheet(const Trace& trace, std::optional<int> ignoreIndex);

} // namespace auglens
