#pragma once

#include "core/pipeline/transform.h"

/// Ultralytics 8.4.25, for detect, segment and pose.
namespace auglens::ultralytics {

std::vector<Transform> steps();

} // namespace auglens::ultralytics
