#pragma once

#include "core/pipeline/planner.h"

#include <stop_token>

namespace auglens {

/// A sample to try a pipeline on. It needs no pixels.
struct CheckInput {
    std::string name;
    Sample sample;
};

/// Finds faults in the arguments, then plans every branch and the ends of every range, and reports
/// what those plans meet. With no inputs it tries several imagined ones, and reports only what
/// all of them meet. Errors come first, then the order is the stages'.
std::vector<Problem> checkPipeline(const Planner& planner, std::span<const CheckInput> inputs = {},
                                   const std::stop_token& stop = {});

std::size_t countOf(Severity severity, const std::vector<Problem>& problems);

} // namespace auglens
