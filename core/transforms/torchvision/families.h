#pragma once

#include "core/pipeline/transform.h"

/// torchvision 0.28's v2 transforms, as they act on tensors.
namespace auglens::torchvision {

std::vector<Transform> containers();
std::vector<Transform> sizes();
std::vector<Transform> warps();
std::vector<Transform> color();
std::vector<Transform> policies();
std::vector<Transform> tensors();

} // namespace auglens::torchvision
