#pragma once

#include "core/pipeline/planner.h"

namespace auglens {

/// Finds valid arguments that do not mean what their author most likely meant.
std::vector<Problem> checkIntentions(const Planner& planner);

} // namespace auglens
