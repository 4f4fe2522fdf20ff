#pragma once

#include "core/audit/audit.h"
#include "core/dataset/dataset.h"
#include "core/pipeline/planner.h"

namespace auglens {

inline constexpr int maxDraws = 100'000;

struct AuditOptions {
    /// Draw k is epoch k.
    int draws = 1;
    /// Decodes no picture.
    bool labelsOnly = false;
    /// Of a larger set, this many evenly spaced images.
    std::size_t mostImages = SIZE_MAX;
};

/// As many draws as make a small set's figures steady; 1 for a large one.
int usualDraws(const Dataset& dataset);

/// Runs on all cores, and ignores pins. `progress` gets the audit so far a few times a second, from
/// any thread. After a stop, the result holds what was done.
Audit runAudit(const Planner& planner, const Dataset& dataset, const AuditOptions& options,
               const std::stop_token& stop = {},
               const std::function<void(const Audit&)>& progress = {});

} // namespace auglens
