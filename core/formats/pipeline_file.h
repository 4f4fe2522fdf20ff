#pragma once

#include "core/pipeline/pipeline.h"

/// Our own format, as values; see docs/pipeline-file.md. Reading throws Error, starting with the
/// line where that is known.
namespace auglens {

inline constexpr int formatVersion = 1;

/// Accepts one stage, a list or null; each stage is {type, args} or flat. Types stay as written.
std::vector<Stage> stagesFrom(const Value& value);
/// Leaves missing ids empty.
Pipeline pipelineFrom(const Value& document);

Value toValue(const Pipeline& pipeline);

} // namespace auglens
