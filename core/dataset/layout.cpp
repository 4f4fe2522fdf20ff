// Works out what kind of data set a folder is, and opens it.

#include "core/dataset/survey.h"
#include "core/support/text.h"

#include <algorithm>
#include <map>

namespace auglens {
namespace {

/// A .npy batch becomes an entry for each of its images.
void expandBatches(Dataset& dataset) {
    const std::vector<std::string> npy{".npy"};
    if (std::ranges::none_of(dataset.entries,
                             [&](const Entry& entry) { return hasSuffix(entry.file, npy); }))
        return;
    for (Entry& entry : std::exchange(dataset.entries, {})) {
        try {
            if (hasSuffix(entry.file, npy)) {
                std::ifstream stream = openFile(dataset.root / entry.file);
                if (const NpyHeader header = NpyHeader::read(stream); header.isBatch()) {
                    header.frameInfo(
                        ChannelAxis::Last); // one problem for the file, not one per image
                    for (const std::string name = entry.name; entry.frame < header.frames();
                         ++entry.frame)
                        dataset.entries.emplace_back(entry).name = fmt("{}[{}]", name, entry.frame);
                    continue;
                }
            }
            dataset.entries.push_back(std::move(entry));
        } catch (const Error& error) {
            dataset.problems.push_back({entry.file, error.what()});
        }
    }
}

void readLabels(Survey& survey) {
    struct Found {
        const char* format;
        std::vector<std::string> files;
        void (*read)(Survey&, const std::vector<std::string>&);
    };
    std::vector<Found> found{{"coco", findCoco(survey), readCoco},
                             {"yolo", findYolo(survey), readYolo},
                             {"voc", findVoc(survey), readVoc}};
    std::erase_if(found, [](const Found& each) { return each.files.empty(); });
    if (found.size() > 1) {
        std::vector<Path> candidates;
        for (const Found& each : found) {
            // The folder that holds them all, unless that is where the others are too.
            const Path first = survey.pathOf(each.files.front());
            Path folder = first.parent_path();
            while (!isInside(survey.pathOf(each.files.back()), folder))
                folder = (folder / "..").lexically_normal();
            const auto isAlsoHere = [&](const Found& other) {
                return &other != &each && isInside(survey.pathOf(other.files.front()), folder);
            };
            const bool isYolo = each.read == readYolo && !survey.configFile.empty();
            candidates.push_back(isYolo ? survey.pathOf(survey.configFile)
                                 : each.files.size() == 1 || std::ranges::any_of(found, isAlsoHere)
                                     ? first
                                     : folder);
        }
        throw AmbiguousLayout("There are labels in several formats", &DatasetOptions::labels,
                              candidates);
    }
    if (!found.empty()) {
        survey.dataset.format = found[0].format;
        found[0].read(survey, found[0].files);
    } else if (const Path& labels = survey.dataset.options.labels; !labels.empty()) {
        throw Error(fmt("{}: no COCO, YOLO or VOC labels for these pictures were found there.",
                        labels.string()));
    } else if (suffixOf(survey.dataset.location) == ".json" &&
               !std::filesystem::is_directory(survey.dataset.location)) {
        throw Error(fmt("{}: this is not a COCO file: it has no “images”.",
                        survey.dataset.location.string()));
    }
}

/// Class-per-folder: every picture is in a folder that is named neither for a split nor "images".
void readClassFolders(Survey& survey) {
    std::map<std::string, int> indices;
    for (const Entry& entry : survey.dataset.entries)
        indices.try_emplace(std::string(baseNameOf(folderOf(entry.file))));
    const auto isNoClass = [](const auto& each) {
        const std::string& name = each.first;
        const std::string_view split = splitWordIn(name);
        return name.empty() || isImageFolder(lowered(name)) || (!split.empty() && split != "train");
    };
    if (indices.size() < 2 || std::ranges::any_of(indices, isNoClass))
        return;
    survey.dataset.format = "classes";
    survey.classes.clear();
    for (auto& [name, index] : indices) {
        index = static_cast<int>(survey.classes.size());
        survey.classes.push_back({name});
    }
    for (Entry& entry : survey.dataset.entries)
        entry.classes = {indices[std::string(baseNameOf(folderOf(entry.file)))]};
}

void splitByFolders(Survey& survey) {
    const bool hasClassFolders = survey.dataset.format == "classes"; // of which one may be "train"
    std::optional<std::string_view> folder;
    std::uint64_t bit = 0;
    for (Entry& entry : survey.dataset.entries) {
        if (std::exchange(folder, folderOf(entry.file)) != folderOf(entry.file)) {
            const std::string_view split = splitOfPath(hasClassFolders ? *folder : entry.file);
            bit = split.empty() ? 0 : survey.splitBit(split);
        }
        entry.splits = bit;
    }
}

void keepChosenSplit(Survey& survey) {
    Dataset& dataset = survey.dataset;
    const std::string& wanted = dataset.options.split;
    if (wanted.empty())
        return;
    auto found = std::ranges::find(dataset.splits, wanted);
    if (found == dataset.splits.end())
        found = std::ranges::find(dataset.splits, splitWordIn(wanted));
    if (found == dataset.splits.end())
        throw Error(fmt("{} has no split “{}”. It has {}.", dataset.location.string(), wanted,
                        dataset.splits.empty() ? "none" : join(dataset.splits)));
    dataset.options.split = *found;
    std::erase_if(dataset.entries, [bit = survey.splitBit(*found)](const Entry& entry) {
        return (entry.splits & bit) == 0;
    });
}

} // namespace

bool describesDataset(const Path& file) {
    std::string start(std::size_t{64} << 10, '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    const auto hasAny = [&](std::initializer_list<std::string_view> keys) {
        return std::ranges::any_of(keys, [&](std::string_view key) { return start.contains(key); });
    };
    if (suffixOf(file) == ".json") // a list at the top is a model's results
        return start.find('{') < start.find('[') &&
               hasAny({"\"images\"", "\"annotations\"", "\"categories\""}) &&
               !hasAny({"\"stages\"", "\"transform\""});
    return suffixOf(file) != ".py" && hasAny({"names:", "classes:", "nc:"}) &&
           !hasAny({"stages:", "transform:", "pipeline:", "mosaic:", "hsv_h:"});
}

Dataset openDataset(const Path& location, const DatasetOptions& options, const Watch& watch) {
    Survey survey = Survey::of(location, options, watch);
    Dataset& dataset = survey.dataset;
    readConfig(survey);
    const std::vector<std::string> masks = takeMasks(survey);
    readLabels(survey);
    attachMasks(survey, masks);
    if (dataset.format == "unlabelled")
        readClassFolders(survey);
    if (dataset.splits.empty())
        splitByFolders(survey);
    keepChosenSplit(survey);
    expandBatches(dataset);
    dataset.classes = std::make_shared<const ClassList>(std::move(survey.classes));

    if (dataset.entries.empty() && !dataset.problems.empty())
        throw Error(fmt("{}: {}.", survey.pathOf(dataset.problems[0].file).string(),
                        dataset.problems[0].message));
    if (dataset.entries.empty())
        throw Error(fmt("{}: no pictures found. Choose a folder that holds {} files.",
                        location.string(),
                        join(options.suffixes.empty() ? imageSuffixes() : options.suffixes, " ")));
    return std::move(dataset);
}

} // namespace auglens
