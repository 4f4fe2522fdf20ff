#pragma once

#include "core/pipeline/planner.h"

#include <stop_token>

namespace auglens {

/// A sample to try a pipeline on.
struct CheckInput {
    std::string name;
    /// It needs no pixels.
    Sample sample;
    /// A few of the picture's pixels, and the class mask; either may be null.
    Image probe;
    Image mask;
    /// The data set's format, the file's EXIF orientation, and the size that its labels state.
    std::string format;
    int orientation = 1;
    int labelledWidth = 0;
    int labelledHeight = 0;
};

/// Finds faults in the arguments, then plans every branch and the ends of every range, and reports
/// what those plans meet. With no inputs it tries several imagined ones, and reports only what
/// all of them meet. Errors come first, then the order is the stages'.
std::vector<Problem> checkPipeline(const Planner& planner, std::span<const CheckInput> inputs = {},
                                   const std::stop_token& stop = {});

/// Throws Error, naming the stage, if one that is enabled cannot run here as it does in its
/// library.
void requireRunnable(const Planner& planner, const std::vector<Problem>& problems);

/// Why the library would raise on this plan's sample; unset if it would not.
std::optional<Problem> failureIn(const Planner& planner, const Plan& plan);
/// The same, and also if a stage was not previewed, as an Error.
void requireComplete(const Planner& planner, const Plan& plan);

/// Whether its stage, or one around it, silences its rule.
bool isAllowed(const Pipeline& pipeline, const Problem& problem);

std::size_t countOf(Severity severity, const std::vector<Problem>& problems);

} // namespace auglens
