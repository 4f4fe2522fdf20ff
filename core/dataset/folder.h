#pragma once

#include "core/support/files.h"

#include <stop_token>
#include <vector>

namespace auglens {

/// A file that could not be used, and why.
struct FileProblem {
    std::string file;
    std::string message;
    bool operator==(const FileProblem&) const = default;
};

enum class Depth : std::uint8_t { TopOnly, Recursive };

/// The relative names of the files in a folder, with forward slashes, in natural order. Hidden
/// files and folders are passed over; links are followed, each folder once. Subfolders that cannot
/// be read are added to `problems`.
std::vector<std::string> listFiles(const Path& folder, Depth depth,
                                   std::vector<FileProblem>& problems,
                                   const std::stop_token& stop = {});

/// Whether a name ends in one of `suffixes`, which are in lower case and begin with their dot.
bool hasSuffix(std::string_view name, const std::vector<std::string>& suffixes);
const std::vector<std::string>& imageSuffixes();

} // namespace auglens
