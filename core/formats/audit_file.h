#pragma once

#include "core/audit/charts.h"

namespace auglens {

/// All of an audit's figures as data.
Value toValue(const Audit& audit, const Planner& planner, const Dataset& dataset);

/// One page with no script and no link, which holds its pictures. `title` names the pipeline.
std::string auditReport(const Audit& audit, const Planner& planner, const Dataset& dataset,
                        const std::string& title, const std::vector<Problem>& problems);

} // namespace auglens
