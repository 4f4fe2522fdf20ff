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
    /// Where the parts are; those left empty are looked for. `labels` is a file or a folder.
    Path images;
    Path labels;
    Path masks;
    /// Empty for all of them.
    std::string split;
};

/// Several files or folders could be one part of a data set.
class AmbiguousLayout : public Error {
public:
    AmbiguousLayout(const std::string& reason, Path DatasetOptions::* option,
                    std::vector<Path> found);

    std::string why;
    /// The option that settles it.
    Path DatasetOptions::* part;
    std::vector<Path> candidates;
};

struct Entry {
    /// Unique in its data set, and part of the key of its draws.
    std::string name;
    /// Relative to the root, like the other files, which are empty if it has none.
    std::string file;
    std::int64_t frame = 0;
    std::string labelFile;
    std::string maskFile;
    std::string instanceFile;
    /// A bit for each of the data set's splits that it is in.
    std::uint64_t splits = 0;

    // What its labels said when the data set was opened.
    /// Its place among the images of its label file.
    std::size_t labelIndex = 0;
    std::size_t objectCount = 0;
    /// Indices of the classes in it, each once.
    std::vector<int> classes;
    /// The picture's size; 0 if they do not say.
    int labelledWidth = 0;
    int labelledHeight = 0;
    bool hasKeypoints = false;
    bool hasEmptyBox = false;
    /// How far its boxes reach past the picture, as shares of the width and the height.
    std::array<float, 2> overshoot{};

    bool hasStrayBox() const { return overshoot[0] > 0 || overshoot[1] > 0; }
};

struct Annotations;

/// Which of a sample's costly parts to read. A raster that is not read still has its size.
struct Wanted {
    bool picture = true;
    /// Class masks, and the objects' outlines and masks.
    bool masks = true;
};

/// The list of a data set's samples. Pictures and labels are read when asked for. Threads may
/// share one.
struct Dataset {
    /// What the user opened.
    Path location;
    DatasetOptions options;
    Path root;
    /// "coco", "yolo", "voc", "masks", "classes" or "unlabelled".
    std::string format = "unlabelled";
    std::vector<std::string> splits;
    std::shared_ptr<const ClassList> classes;
    std::vector<Entry> entries;
    std::vector<FileProblem> problems;
    /// Reads an entry's objects for a picture of that size; null if the format has none.
    std::function<Annotations(const Entry&, const ImageInfo&)> readObjects;

    ImageSource sourceOf(std::size_t index) const;

    /// Throws Error with the cause alone if the picture cannot be read. Labels that cannot be used
    /// are left out, and the reasons added to `faults`.
    Sample load(std::size_t index, const InputSpec& input,
                std::vector<std::string>* faults = nullptr, Wanted wanted = {}) const;

    /// A file name without its folders will do if only one entry has it. Throws Error otherwise.
    std::size_t indexOf(std::string_view name) const;
};

/// Lets a caller follow and stop the opening. `progress` may be called from any thread.
struct Watch {
    std::stop_token stop;
    std::function<void(std::string_view task, double share)> progress;

    /// Throws Error once a stop is requested.
    void report(std::string_view task, double share) const;
};

/// Whether a JSON or YAML file describes a data set, and not a pipeline; by its first lines.
bool describesDataset(const Path& file);

/// Opens a folder, one image, or an annotation file. Throws Error if it cannot be read or holds no
/// pictures.
Dataset openDataset(const Path& location, const DatasetOptions& options = {},
                    const Watch& watch = {});

} // namespace auglens
