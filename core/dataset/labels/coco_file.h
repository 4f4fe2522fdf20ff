#pragma once

#include "core/dataset/labels/annotations.h"

namespace auglens {

/// The index of one COCO file. Segmentations and keypoints are nearly all of its size, so only
/// their places are kept, and an image's are read again when it is shown.
struct CocoFile {
    struct Extent {
        std::uint32_t offset = 0;
        std::uint32_t length = 0;
    };

    struct Annotation {
        std::string id;
        Box box;
        int category = 0;
        bool isCrowd = false;
        std::uint32_t offset = 0;
        Extent segmentation;
        Extent keypoints;
    };

    struct Picture {
        /// Its summary, with `name` as the file spells it; empty if only annotations mention it.
        Entry entry;
        std::vector<Annotation> annotations;
    };

    Path path;
    std::filesystem::file_time_type modified;
    std::vector<Picture> pictures;
    ClassList classes;
    /// Without the file's name.
    std::vector<FileProblem> problems;

    /// Throws Error with the cause if it is no COCO file at all.
    static CocoFile read(const Path& path, const Watch& watch);

    Annotations objectsOf(std::size_t picture, const ImageInfo& size) const;
};

} // namespace auglens
