#pragma once

#include "core/dataset/folder.h"
#include "core/dataset/image_file.h"
#include "core/sample/sample.h"

namespace auglens {

struct DatasetOptions {
    Depth depth = Depth::Recursive;
    /// As the user typed them; if empty, every kind of picture that we read.
    std::vector<std::string> suffixes;
    ChannelAxis channelAxis = ChannelAxis::Ask;
};

struct Entry {
    /// Unique in its data set, and part of the key of its draws.
    std::string name;
    /// Relative to the root.
    std::string file;
    std::int64_t frame = 0;
};

/// The list of a data set's samples. Pictures are read only when asked for. Threads may share one.
struct Dataset {
    /// What the user opened.
    Path location;
    DatasetOptions options;
    Path root;
    std::string format;
    std::vector<Entry> entries;
    std::vector<FileProblem> problems;

    ImageSource sourceOf(std::size_t index) const;
    /// Throws Error with the cause alone.
    Sample load(std::size_t index, const InputSpec& input) const;
    /// A file name without its folders will do if only one entry has it. Throws Error otherwise.
    std::size_t indexOf(std::string_view name) const;
};

/// Opens a folder or one image. Throws Error if it cannot be read or holds no pictures.
Dataset openDataset(const Path& location, const DatasetOptions& options = {},
                    const std::stop_token& stop = {});

} // namespace auglens
