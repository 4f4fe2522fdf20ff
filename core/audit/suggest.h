#pragma once

#include "core/audit/audit.h"
#include "core/dataset/dataset.h"
#include "core/pipeline/planner.h"

/// Edits that follow from an audit.
namespace auglens {

struct Goal {
    enum class Kind : std::uint8_t { KeepObjects, LimitClipping };
    Kind kind = Kind::KeepObjects;
    double share = 0.95;
};

struct Suggestion {
    Value value;
    /// The share kept or clipped with it, over this many samples.
    double share = 0;
    std::int64_t samples = 0;
    Fix fix;
};

/// Whether it is a range that suggestRange() can work on.
bool isSuggestible(const Param& param);

/// The widest range within the argument's slider that meets the goal and makes no more samples
/// crash, by audits of an even part of the set. Throws Error if there is none, or after a stop.
Suggestion suggestRange(const Pipeline& pipeline, const Dataset& dataset, const std::string& stage,
                        const std::string& argument, Goal goal, const std::stop_token& stop = {});

/// Puts the audit's mean and deviation into the last stage that normalises, in its own units and
/// channel order. Unset if there is no such stage.
std::optional<Fix> usingStatistics(const Planner& planner, const Audit& audit,
                                   const Sample& sample);

} // namespace auglens
