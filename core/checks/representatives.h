#pragma once

#include "core/checks/check.h"
#include "core/dataset/scan.h"

namespace auglens {

/// The few samples that stand for a data set in checks: one for each kind of pixel and label, the
/// narrowest, lowest and largest, and those with doubtful labels. `scanned` has one result per
/// entry.
std::vector<CheckInput> representatives(const Dataset& dataset, const std::vector<Scanned>& scanned,
                                        const InputSpec& input, const std::stop_token& stop = {});

/// An entry's sample as a check's input, which does not keep the picture alive.
CheckInput checkInputOf(const Dataset& dataset, std::size_t index, const Sample& sample,
                        int orientation = 1);

} // namespace auglens
