// Finds a data set's COCO files, and the pictures that they list.

#include "core/dataset/labels/coco_file.h"
#include "core/dataset/survey.h"
#include "core/support/text.h"

#include <algorithm>
#include <map>
#include <regex>

namespace auglens {
namespace {

/// Files that are the same but for their split make up one data set.
std::string familyOf(const std::string& file) {
    static const std::regex split("(training|train|validation|valid|val|testing|test)");
    return std::regex_replace(lowered(file), split, "");
}

std::string_view splitOf(const std::string& file) {
    return splitWordIn(file.substr(0, file.rfind('.')));
}

/// The entry of the picture that `name` means in the COCO file `source`; unset if there is none.
std::optional<std::size_t> locate(const Survey& survey, const PictureFinder& finder,
                                  const std::string& source, const std::string& name) {
    // Its own folders say the most, then the split and the folder of the file that names it.
    const std::string split = splitOfPath(name).empty() ? fmt("{}/", splitOf(source)) : "";
    std::vector<std::size_t> found =
        finder.find(stemOf(name), fmt("{}/{}{}", folderOf(source), split, name)).pictures;
    if (found.empty())
        found = finder.find(stemOf(name), baseNameOf(name)).pictures;

    const auto fileOf = [&](std::size_t index) -> const std::string& {
        return survey.dataset.entries[index].file;
    };
    const auto keepIfAny = [&](const auto& fits) {
        if (std::ranges::any_of(found, fits))
            std::erase_if(found, std::not_fn(fits));
    };
    keepIfAny([&](std::size_t index) { return baseNameOf(fileOf(index)) == baseNameOf(name); });
    keepIfAny([&](std::size_t index) { return folderOf(fileOf(index)) == folderOf(source); });
    if (found.size() > 1 && folderOf(fileOf(found[0])) != folderOf(fileOf(found[1])))
        throw AmbiguousLayout(
            fmt("{} is in several folders", name), &DatasetOptions::images,
            survey.rivals(folderOf(fileOf(found[0])), folderOf(fileOf(found[1]))));
    return found.empty() ? std::nullopt : std::optional(found[0]);
}

/// Adds a file's classes to those of the earlier ones, and renumbers its annotations.
void mergeClasses(CocoFile& file, ClassList& all) {
    std::map<std::pair<std::int64_t, std::string>, int> known;
    for (const ObjectClass& each : all)
        known.emplace(std::pair(each.id, each.name), &each - all.data());
    std::vector<int> indices;
    for (const ObjectClass& each : file.classes) {
        const auto [found, isNew] = known.try_emplace({each.id, each.name}, all.size());
        if (isNew)
            all.push_back(each);
        indices.push_back(found->second);
    }
    for (CocoFile::Picture& picture : file.pictures) {
        for (int& category : picture.entry.classes)
            category = indices[category];
        for (CocoFile::Annotation& annotation : picture.annotations)
            annotation.category = indices[annotation.category];
    }
}

} // namespace

std::vector<std::string> findCoco(const Survey& survey) {
    std::vector<std::string> files = survey.labelFilesEndingIn(".json");
    if (files.size() > 1) {
        const PictureFinder pictures = survey.finder();
        std::erase_if(files, [&](const std::string& file) {
            return lowered(stemOf(file)).starts_with("captions") ||
                   lowered(stemOf(file)).starts_with("image_info") ||
                   !pictures.find(stemOf(file), baseNameOf(file)).pictures.empty();
        });
    }
    std::erase_if(files, [&](const std::string& file) {
        std::error_code unknown; // an empty one is a failed export, which reading it reports
        const bool isBlank =
            files.size() == 1 && std::filesystem::file_size(survey.pathOf(file), unknown) == 0;
        return !isBlank && !describesDataset(survey.pathOf(file));
    });
    return files;
}

void readCoco(Survey& survey, const std::vector<std::string>& files) {
    Dataset& dataset = survey.dataset;
    if (!std::ranges::all_of(
            files, [&](const std::string& file) { return familyOf(file) == familyOf(files[0]); })) {
        std::vector<Path> candidates;
        candidates.reserve(files.size());
        for (const std::string& file : files)
            candidates.push_back(survey.pathOf(file));
        throw AmbiguousLayout("There are several COCO files", &DatasetOptions::labels, candidates);
    }

    const PictureFinder finder = survey.finder();
    const auto read = std::make_shared<std::map<std::string, CocoFile>>();
    std::vector<Entry> entries;
    std::size_t missing = 0;
    survey.classes.clear();
    dataset.splits.clear();
    for (const std::string& source : files) {
        const std::uint64_t bit =
            files.size() > 1
                ? survey.splitBit(splitOf(source).empty() ? stemOf(source) : splitOf(source))
                : 0;
        CocoFile& file = (*read)[source];
        try {
            file = CocoFile::read(survey.pathOf(source), survey.watch);
        } catch (const Error& error) {
            survey.watch.report("Reading labels", 1);
            survey.note(Severity::Error, source, error.what());
            continue;
        }
        for (FileProblem& problem : file.problems)
            survey.note(problem.severity, source, std::move(problem.message));
        mergeClasses(file, survey.classes);
        for (std::size_t index = 0; index < file.pictures.size(); ++index) {
            Entry& entry = file.pictures[index].entry;
            if (entry.name.empty())
                continue;
            if (const std::optional<std::size_t> found =
                    locate(survey, finder, source, entry.name)) {
                entry.file = dataset.entries[*found].file;
                entry.labelFile = source;
                entry.labelIndex = index;
                entry.splits = bit;
                entries.push_back(std::move(entry));
            } else {
                ++missing;
                survey.note(Severity::Error, entry.name,
                            fmt("{} lists this picture, but it was not found", source));
            }
        }
    }
    if (entries.empty() && missing > 0)
        throw Error(fmt("{}: none of its {} was found in {}. Name their folder with --images.",
                        survey.pathOf(files[0]).string(), counted(missing, "picture"),
                        dataset.root.string()));
    if (entries.empty()) { // the pictures can still be looked at
        dataset.format = "unlabelled";
        dataset.splits.clear();
        return;
    }

    dataset.entries = std::move(entries);
    survey.shortenNames([](const Entry& entry) {
        return entry.file.ends_with(entry.name) ? entry.name : entry.file;
    });
    std::ranges::stable_sort(dataset.entries, naturalLess, &Entry::name);
    dataset.readObjects = [read](const Entry& entry, const ImageInfo& picture) {
        return read->at(entry.labelFile).objectsOf(entry.labelIndex, picture);
    };
}

} // namespace auglens
