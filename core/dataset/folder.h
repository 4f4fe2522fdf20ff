#pragma once

#include "core/pipeline/problem.h"
#include "core/support/files.h"

#include <stop_token>
#include <vector>

namespace auglens {

/// What is wrong with a file.
struct FileProblem {
    std::string file;
    std::string message;
    /// An error means that something was left out.
    Severity severity = Severity::Error;
    bool operator==(const FileProblem&) const = default;
};

enum class Depth : std::uint8_t { TopOnly, Recursive };

/// The relative names of the files in a folder, with forward slashes, in natural order. Hidden
/// files and folders are passed over; links are followed, each folder once. Subfolders that cannot
/// be read are added to `problems`.
std::vector<std::string> listFiles(const Path& folder, Depth depth,
                                   std::vector<FileProblem>& problems,
                                   const std::stop_token& stop = {});

/// What the names in `folder` begin with when they are relative to `root`: empty, or with a slash.
std::string prefixOf(const Path& folder, const Path& root);

/// Whether a name ends in one of `suffixes`, which are in lower case and begin with their dot.
bool hasSuffix(std::string_view name, const std::vector<std::string>& suffixes);
const std::vector<std::string>& imageSuffixes();

} // namespace auglens
