#pragma once

#include "core/dataset/dataset.h"
#include "core/formats/export.h"

#include <chrono>

namespace auglens {

/// What the user's own library made of an export; resources/verify does that side.
struct Verification {
    struct Stage {
        std::string id;
        /// "same", "different" or "not compared".
        std::string result;
        std::string note;
        /// The library's time; 0 if it raised.
        double milliseconds = 0;

        std::string caption() const;
    };

    /// Why there is no comparison; empty if there is one.
    std::string failure;
    /// With its version.
    std::string library;
    std::vector<Stage> stages;

    bool hasPassed() const;
};

struct VerifyOptions {
    std::string python;
    std::chrono::seconds patience{180};
    std::stop_token stop;
};

bool canBeVerified(std::string_view format);

/// `exported` is not blocked, and its format can be verified. A few pictures, spread over
/// the data set, are compared. Nothing is thrown.
Verification verifyExport(const Export& exported, Syntax syntax, const Dataset& dataset,
                          const VerifyOptions& options);

} // namespace auglens
