#pragma once

#include "core/pipeline/trace.h"

namespace auglens {

/// An RGB picture of the input and every stage side by side, with captions. The trace must have
/// been run to its end.
Image stageSheet(const Trace& trace);

} // namespace auglens
