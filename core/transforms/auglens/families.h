#pragma once

#include "core/pipeline/transform.h"

/// The few stages that belong to no other library.
namespace auglens::own {

std::vector<Transform> conversions();
std::vector<Transform> flips();

} // namespace auglens::own
