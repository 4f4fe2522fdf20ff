#pragma once

#include "core/dataset/dataset.h"

namespace auglens {

enum class Thoroughness : std::uint8_t {
    Headers,
    Masks, ///< also decodes the class masks
    Decode,
};

/// What one entry turned out to be.
struct Scanned {
    /// Unset if it cannot be read.
    std::optional<ImageInfo> info;
    /// Empty if all is well. An ambiguous array has both, and is read as channels last.
    std::string problem;
    /// About a picture that can be shown: its labels, and its EXIF orientation.
    std::vector<FileProblem> remarks;
    /// The values in its class mask, if that was decoded.
    std::vector<int> maskIds;
    /// EXIF's 1 to 8.
    int orientation = 1;
};

/// Those of `ids` that are no class's, if the classes have ids at all.
std::vector<int> unknownMaskIds(const ClassList& classes, std::vector<int> ids,
                                std::optional<int> ignoreIndex);

Scanned scanEntry(const Dataset& dataset, std::size_t index, Thoroughness thoroughness);

/// One result per entry, using all cores. After a stop, the remaining ones are blank.
std::vector<Scanned> scanDataset(const Dataset& dataset, Thoroughness thoroughness,
                                 const std::stop_token& stop = {});

} // namespace auglens
