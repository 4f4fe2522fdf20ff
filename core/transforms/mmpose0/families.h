#pragma once

#include "core/pipeline/transform.h"

/// mmpose 0.29, and the two stages that Kneron's variant of it replaces.
namespace auglens::mmpose0 {

std::vector<Transform> containers();
std::vector<Transform> photometric();
std::vector<Transform> tensors();
std::vector<Transform> packing();

} // namespace auglens::mmpose0
