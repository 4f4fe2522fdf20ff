#pragma once

#include "core/checks/check.h"

namespace auglens {

/// Sets an argument of a stage, or of the input if `stage` is empty. "a.b" is a field of a record.
Fix setting(const std::string& stage, const std::string& argument, const Value& value);

/// The first of the usual remedies after which checks on `inputs` find neither this problem nor a
/// new error.
std::optional<Fix> findFix(const Planner& planner, const Problem& problem,
                           std::span<const CheckInput> inputs, const std::stop_token& stop = {});

} // namespace auglens
