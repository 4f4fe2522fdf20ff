#pragma once

#include "core/pipeline/pipeline.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace auglens {

/// An error is certain to crash training or corrupt its data, and blocks export.
enum class Severity : std::uint8_t { Error, Warning, Note };

inline std::string_view nameOf(Severity severity) {
    return std::array{"error", "warning", "note"}[static_cast<int>(severity)];
}

struct Problem {
    Severity severity = Severity::Error;
    /// A stable name, listed in docs/checks.md.
    std::string rule;
    std::string message;
    /// The stage's id; empty for the pipeline as a whole.
    std::string stage;
    /// What to put in the stage's place, if that is known.
    std::optional<Stage> fix;

    bool operator==(const Problem&) const = default;
};

} // namespace auglens
