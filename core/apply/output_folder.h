#pragma once

#include "core/apply/apply.h"

namespace auglens {

/// Keeps other processes off a folder, or tells them that it is in use, for as long as it lives.
class FolderLock {
public:
    enum class Kind : std::uint8_t { Shared, Exclusive };

    FolderLock(const Path& folder, Kind kind);
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock();

    static bool isHeld(const Path& folder);

private:
    int m_descriptor;
};

/// The folder of one job, which its shards share. The work comes in blocks, and a block is done
/// once its file of draws is there.
class OutputFolder {
public:
    /// Joins this job's folder, or moves an earlier result aside. Throws Error, with nothing
    /// changed, for a folder that holds anything else.
    OutputFolder(const Dataset& dataset, const ApplyOptions& options, const Value& manifest,
                 std::size_t blocks);

    const Path& path() const { return m_path; }
    /// Where an earlier result went; empty if there was none.
    const Path& archive() const { return m_archive; }
    Path drawsOf(std::size_t block) const;
    bool isDone(std::size_t block) const { return std::filesystem::exists(drawsOf(block)); }
    /// If every block is done, calls `write` for what the shards share, and returns true.
    bool finish(const std::function<void()>& write) const;

    static bool holdsUnfinished(const Path& folder, const Value& manifest);

private:
    void clear(const ApplyOptions& options, const Value& manifest);

    Path m_path;
    Path m_archive;
    std::size_t m_blocks;
    std::optional<FolderLock> m_inUse;
};

/// Throws Error if `folder` lies in the data set, which is never written to.
void requireOutside(const Path& folder, const Dataset& dataset);

} // namespace auglens
