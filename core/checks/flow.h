#pragma once

#include "core/checks/check.h"

namespace auglens {

/// Stand-ins for a data set: a few sizes, with the labels that the input states.
std::vector<CheckInput> imaginedInputs(const InputSpec& spec);

/// The part of checkPipeline() that plans. Because it uses the planner itself, each problem comes
/// from a run that training can make.
std::vector<Problem> checkFlow(const Planner& planner, std::span<const CheckInput> inputs,
                               const std::stop_token& stop);

} // namespace auglens
