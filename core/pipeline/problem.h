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

/// An edit that puts a problem right.
struct Fix {
    /// "Set fill_mask to 255".
    std::string title;
    /// Throws Error if the pipeline no longer has the stages that it names.
    std::function<void(Pipeline&)> apply;

    bool operator==(const Fix& other) const { return title == other.title; }
};

struct Problem {
    Severity severity = Severity::Error;
    /// A stable name, listed in docs/checks.md.
    std::string rule;
    std::string message;
    /// The stage's id; empty for the pipeline as a whole.
    std::string stage;
    std::optional<Fix> fix;
    /// An image that shows it, if a data set is known, and an epoch in which it does.
    std::string item;
    std::optional<std::int64_t> epoch;
    /// All images that meet it, where their sizes tell.
    std::vector<std::string> files;

    bool operator==(const Problem&) const = default;
};

} // namespace auglens
