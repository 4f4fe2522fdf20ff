#pragma once

#include "core/pipeline/planner.h"
#include "core/pipeline/trace.h"

/// trace.json; see docs/command-line.md.
namespace auglens {

/// The trace must have been run to its end.
Value toValue(const Trace& trace);

/// Options that repeat a saved trace's draws. A stage may hold a library's "quantiles" instead.
/// Throws Error if `saved` is no trace.
PlanOptions replayOptions(const Value& saved);

} // namespace auglens
