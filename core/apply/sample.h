#pragma once

#include "core/apply/set_writer.h"
#include "core/pipeline/planner.h"

namespace auglens {

/// Disables the stages at the end that normalise and make tensors, and returns their ids.
std::vector<std::string> disableTensorStages(Pipeline& pipeline);

/// Runs a plan that reached its end, for files: in the type that was loaded, in RGB order, and with
/// labels that fit the picture. Throws Error if they cannot.
Written writtenOf(const Plan& plan);

} // namespace auglens
