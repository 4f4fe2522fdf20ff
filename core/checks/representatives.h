#pragma once

#include "core/checks/check.h"
#include "core/dataset/scan.h"

namespace auglens {

/// The few samples that stand for a data set in checks: one for each kind of pixel and label, and
/// the narrowest, lowest and largest. `scanned` has one result per entry.
std::vector<CheckInput> representatives(const Dataset& dataset, const std::vector<Scanned>& scanned,
                                        const InputSpec& input, const std::stop_token& stop = {});

/// A sample as a check's input, which keeps no pixels alive.
CheckInput withoutPixels(std::string name, const Sample& sample);

} // namespace auglens
