#include "core/dataset/dataset.h"

#include "core/support/text.h"

#include <algorithm>

namespace auglens {
namespace fs = std::filesystem;
namespace {

std::vector<std::string> wantedSuffixes(const DatasetOptions& options) {
    std::vector<std::string> suffixes;
    for (std::string_view typed : options.suffixes) {
        typed.remove_prefix(std::min(typed.find_first_not_of("*."), typed.size()));
        suffixes.push_back('.' + lowered(typed));
    }
    return suffixes.empty() ? imageSuffixes() : suffixes;
}

/// Adds a picture file; a .npy batch gives an entry for each of its images.
void addFile(Dataset& dataset, const std::string& file) {
    if (lowered(file).ends_with(".npy")) {
        try {
            std::ifstream stream = openFile(dataset.root / file);
            if (const NpyHeader header = NpyHeader::read(stream); header.isBatch()) {
                header.frameInfo(ChannelAxis::Last); // one problem for the file, not one per image
                for (std::int64_t frame = 0; frame < header.frames(); ++frame)
                    dataset.entries.push_back({fmt("{}[{}]", file, frame), file, frame});
                return;
            }
        } catch (const Error& error) {
            dataset.problems.push_back({file, error.what()});
            return;
        }
    }
    dataset.entries.push_back({file, file});
}

} // namespace

ImageSource Dataset::sourceOf(std::size_t index) const {
    return {root / entries[index].file, entries[index].frame, options.channelAxis};
}

Sample Dataset::load(std::size_t index, const InputSpec& input) const {
    const ImageSource source = sourceOf(index);
    Sample sample;
    sample.set(item::image, Raster::of(loadImage(source, input)));
    sample.set(item::file, Value(source.file.string()));
    return sample;
}

std::size_t Dataset::indexOf(std::string_view name) const {
    for (const auto key : {&Entry::name, &Entry::file})
        if (const auto found = std::ranges::find(entries, name, key); found != entries.end())
            return found - entries.begin();
    const auto endsSo = [ending = fmt("/{}", name)](const Entry& entry) {
        return entry.name.ends_with(ending);
    };
    if (std::ranges::count_if(entries, endsSo) == 1)
        return std::ranges::find_if(entries, endsSo) - entries.begin();
    if (const auto bad = std::ranges::find(problems, name, &FileProblem::file);
        bad != problems.end())
        throw Error(fmt("{}: {}.", bad->file, bad->message));
    throw Error(fmt("{} has no image “{}”. Its first is “{}”; `auglens scan` lists them all.",
                    location.string(), name, entries.front().name));
}

Dataset openDataset(const Path& location, const DatasetOptions& options,
                    const std::stop_token& stop) {
    std::error_code error;
    const fs::file_status status = fs::status(location, error);
    if (error)
        throw Error(fmt("{}: cannot be opened: {}.", location.string(), error.message()));

    Dataset dataset{.location = location, .options = options, .format = "images"};
    const std::vector<std::string> suffixes = wantedSuffixes(options);
    if (fs::is_directory(status)) {
        dataset.root = location;
        for (const std::string& file : listFiles(location, options.depth, dataset.problems, stop))
            if (hasSuffix(file, suffixes))
                addFile(dataset, file);
    } else {
        dataset.root = location.parent_path();
        addFile(dataset, location.filename().string());
    }

    if (dataset.entries.empty() && !dataset.problems.empty())
        throw Error(fmt("{}: {}.", (dataset.root / dataset.problems[0].file).string(),
                        dataset.problems[0].message));
    if (dataset.entries.empty())
        throw Error(fmt("{}: no pictures found. Choose a folder that holds {} files.",
                        location.string(), join(suffixes, " ")));
    return dataset;
}

} // namespace auglens
