#pragma once

#include "core/checks/check.h"
#include "core/dataset/scan.h"
#include "core/formats/import.h"

namespace auglens {

/// All that is known around a pipeline. Each part may be missing.
struct Evidence {
    std::vector<CheckInput> inputs;
    std::shared_ptr<const Dataset> dataset;
    /// One for each of its entries.
    std::shared_ptr<const std::vector<Scanned>> scanned;
    std::optional<Validation> validation;
};

/// checkPipeline(), a comparison with the validation pipeline, and for each problem its fix, an
/// epoch that shows it, and the files that meet it.
std::vector<Problem> reviewPipeline(const Planner& planner, const Evidence& evidence,
                                    const std::stop_token& stop = {});

} // namespace auglens
