#pragma once

#include "core/checks/check.h"

namespace auglens {

/// The part of checkPipeline() that plans. Because it uses the planner itself, each problem comes
/// from a run that training can make.
std::vector<Problem> checkFlow(const Planner& planner, std::span<const CheckInput> inputs,
                               const std::stop_token& stop);

} // namespace auglens
