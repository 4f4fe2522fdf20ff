#include "core/apply/output_folder.h"

#include "core/formats/json.h"
#include "core/support/text.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

namespace auglens {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view manifestName = "manifest.json";
constexpr std::string_view kindKey = "auglens_apply";
constexpr std::array ownNames{"manifest.json",
                              "draws",
                              "images",
                              "labels",
                              "masks",
                              "annotations",
                              "data.yaml",
                              "Annotations",
                              "JPEGImages",
                              "ImageSets",
                              "SegmentationClass",
                              "SegmentationObject"};

/// Null unless it is one of ours.
Value manifestIn(const Path& folder) try {
    const Value manifest = parseJson(readText(folder / manifestName, std::uint64_t{16} << 20));
    return manifest.find(kindKey) ? manifest : Value();
} catch (const Error&) {
    return {};
}

/// The first thing in which they are not the same job; empty if they are.
std::string differenceBetween(const Value& manifest, const Value& found) {
    for (const auto& [key, value] : manifest.map())
        if (found[key] != value)
            return key;
    return {};
}

Path archiveNameFor(const Path& folder) {
    for (std::time_t when = std::time(nullptr);; ++when) {
        std::tm local{};
        std::array<char, 32> stamp{};
        std::strftime(stamp.data(), stamp.size(), "_archived_%Y%m%d_%H%M%S",
                      localtime_r(&when, &local));
        if (Path name = folder.string() + stamp.data(); !fs::exists(name))
            return name;
    }
}

} // namespace

// Where a file system has no locks, the job goes on without them.
FolderLock::FolderLock(const Path& folder, Kind kind)
    : m_descriptor(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    flock(m_descriptor, kind == Kind::Shared ? LOCK_SH : LOCK_EX);
}

FolderLock::~FolderLock() {
    close(m_descriptor);
}

bool FolderLock::isHeld(const Path& folder) {
    const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
    const bool isHeld = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(descriptor);
    return isHeld;
}

void requireOutside(const Path& folder, const Dataset& dataset) {
    // The folder around a single picture is not a data set.
    const bool isOnePicture = dataset.location.filename() == dataset.entries[0].file;
    const auto isIn = [&](const Path& part) {
        return fs::is_directory(part) && isInside(folder, part);
    };
    if (isIn(dataset.location) || isIn(dataset.options.labels) || isIn(dataset.options.masks) ||
        (!isOnePicture && isIn(dataset.root)))
        throw Error(
            fmt("{} is inside the data set, which AugLens never writes to. Choose another folder.",
                folder.string()));
}

OutputFolder::OutputFolder(const Dataset& dataset, const ApplyOptions& options,
                           const Value& manifest, std::size_t blocks)
    : m_path(fs::weakly_canonical(fs::absolute(options.out))), m_blocks(blocks) {
    m_path = m_path.has_filename() ? m_path : m_path.parent_path();
    requireOutside(m_path, dataset);
    if (fs::exists(m_path) && !fs::is_directory(m_path))
        throw Error(fmt("{} is a file, not a folder.", m_path.string()));
    if (fs::exists(m_path) && isInside(dataset.root, m_path))
        throw Error(fmt("{} holds the data set itself. Choose another folder.", m_path.string()));
    if (std::error_code error; fs::create_directories(m_path.parent_path(), error), error)
        throw Error(fmt("{}: cannot be created: {}.", m_path.string(), error.message()));
    const FolderLock starting(m_path.parent_path(), FolderLock::Kind::Exclusive);
    if (fs::exists(m_path))
        clear(options, manifest);
    if (!fs::exists(m_path / manifestName))
        writeOwnFile(m_path / manifestName, toJson(manifest));
    m_inUse.emplace(m_path, FolderLock::Kind::Shared);
}

void OutputFolder::clear(const ApplyOptions& options, const Value& manifest) {
    const Value found = manifestIn(m_path);
    const std::string differs = differenceBetween(manifest, found);
    bool hasBegun = false;
    for (std::size_t block = options.shard; block < m_blocks && !hasBegun; block += options.shards)
        hasBegun = isDone(block);
    if (differs.empty() && (options.resume || (options.shards > 1 && !hasBegun)))
        return;
    for (const fs::directory_entry& entry : fs::directory_iterator(m_path))
        if (const std::string name = entry.path().filename().string();
            found.isNull() ? !(name.starts_with('.') && name.ends_with(".part"))
                           : !name.starts_with('.') && !std::ranges::contains(ownNames, name))
            throw Error(fmt("{} holds “{}”, which is not from an earlier run, so it is left alone. "
                            "Choose an empty or a new folder.",
                            m_path.string(), name));
    if (found.isNull())
        return;
    if (options.resume)
        throw Error(fmt("{} is from a job with another “{}”, so it cannot be resumed.",
                        m_path.string(), differs));
    if (differs.empty() && options.shards > 1)
        throw Error(
            fmt("{} already holds work of this shard. Add --resume, or choose another folder.",
                m_path.string()));
    if (FolderLock::isHeld(m_path))
        throw Error(fmt("Another run is still writing to {}.", m_path.string()));
    m_archive = archiveNameFor(m_path);
    if (std::error_code error; fs::rename(m_path, m_archive, error), error)
        throw Error(fmt("The earlier result in {} cannot be moved aside: {}.", m_path.string(),
                        error.message()));
}

Path OutputFolder::drawsOf(std::size_t block) const {
    return m_path / "draws" / fmt("{:06}.jsonl", block);
}

bool OutputFolder::finish(const std::function<void()>& write) const {
    const FolderLock finishing(m_path.parent_path(), FolderLock::Kind::Exclusive);
    for (std::size_t block = 0; block < m_blocks; ++block)
        if (!isDone(block))
            return false;
    write();
    Value manifest = manifestIn(m_path);
    manifest.set("complete", true);
    writeOwnFile(m_path / manifestName, toJson(manifest));
    return true;
}

bool OutputFolder::holdsUnfinished(const Path& folder, const Value& manifest) {
    const Value found = manifestIn(folder);
    return differenceBetween(manifest, found).empty() && !found.find("complete");
}

} // namespace auglens
