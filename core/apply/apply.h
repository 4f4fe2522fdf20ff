#pragma once

#include "core/dataset/dataset.h"
#include "core/pipeline/pipeline.h"

namespace auglens {

inline constexpr int maxCopies = 100'000;
inline constexpr int maxShards = 10'000;

struct ApplyOptions {
    Path out;
    /// Copy k is epoch k.
    int copies = 1;
    /// Counted from 0.
    int shard = 0;
    int shards = 1;
    /// If unset, pictures are PNG, which holds the previewed pixels exactly.
    std::optional<int> jpegQuality;
    bool resume = false;
};

struct Applied {
    /// Of this shard, including what an earlier run of it did.
    std::int64_t written = 0;
    std::int64_t dropped = 0;
    std::int64_t failed = 0;
    /// The first few of those, each with its cause.
    std::vector<FileProblem> failures;
    std::vector<std::string> notices;
    /// Every shard has finished.
    bool isComplete = false;

    /// "12 samples written, 1 failed".
    std::string summary() const;
};

/// Writes augmented copies, with their labels in the data set's format, on all cores. Throws Error
/// if the pipeline has an error or cannot run, the folder is refused, or a file cannot be written;
/// after that or a stop, resuming ends with the same files. `progress` gets the samples done and
/// all that this run has to do, from any thread.
Applied applyPipeline(const Pipeline& pipeline, const Dataset& dataset, const ApplyOptions& options,
                      const std::stop_token& stop = {},
                      const std::function<void(std::int64_t, std::int64_t)>& progress = {});

/// Whether `out` holds an unfinished run of this very job.
bool canResume(const Pipeline& pipeline, const Dataset& dataset, const ApplyOptions& options);

} // namespace auglens
