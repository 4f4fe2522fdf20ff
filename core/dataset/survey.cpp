#include "core/dataset/survey.h"

#include "core/dataset/labels/annotations.h"
#include "core/support/parallel.h"
#include "core/support/text.h"

#include <algorithm>

namespace auglens {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> wantedSuffixes(const DatasetOptions& options) {
    std::vector<std::string> suffixes;
    for (std::string_view typed : options.suffixes) {
        typed.remove_prefix(std::min(typed.find_first_not_of("*."), typed.size()));
        suffixes.push_back('.' + lowered(typed));
    }
    return suffixes.empty() ? imageSuffixes() : suffixes;
}

bool isFolder(const Path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error)
        throw Error(fmt("{}: cannot be opened: {}.", path.string(), error.message()));
    return fs::is_directory(status);
}

Path parentOf(const Path& file) {
    return file.has_parent_path() ? file.parent_path() : ".";
}

/// The folder that an annotation file describes: its own, or the one above "annotations".
Path folderDescribedBy(const Path& file) {
    const Path folder = fs::absolute(parentOf(file)).lexically_normal();
    const std::string name = lowered((folder / "x").parent_path().filename().string());
    return name.starts_with("annot") || name.starts_with("label")
               ? (folder / "..").lexically_normal()
               : parentOf(file);
}

/// Lists a folder that may be outside the root.
void addFilesIn(Survey& survey, const Path& folder, Depth depth, bool labels, bool masks) {
    const std::string prefix = prefixOf(folder, survey.dataset.root);
    for (const std::string& file :
         listFiles(folder, depth, survey.dataset.problems, survey.watch.stop)) {
        const bool isPicture = hasSuffix(file, imageSuffixes());
        if (isPicture ? masks : labels)
            (isPicture ? survey.maskFiles : survey.labelFiles).push_back(prefix + file);
    }
}

/// For a user who opened "images" or "images/train": the labels are beside that.
void addNeighbours(Survey& survey) {
    const DatasetOptions& options = survey.dataset.options;
    Path images = (fs::absolute(survey.dataset.root).lexically_normal() / "x").parent_path();
    Path within;
    if (!isImageFolder(lowered(images.filename().string())))
        within = std::exchange(images, images.parent_path()).filename();
    if (!isImageFolder(lowered(images.filename().string())))
        return;
    const Path top = images.parent_path();
    for (const char* name : {"labels", "Annotations", "annotations", "masks", "SegmentationClass",
                             "SegmentationObject"})
        if (std::error_code absent; fs::is_directory(top / name / within, absent))
            addFilesIn(survey, top / name / within, Depth::Recursive, options.labels.empty(),
                       options.masks.empty());
    const bool isInSplit = !splitWordIn(top.filename().string()).empty();
    for (const char* name : {"data.yaml", "dataset.yaml", "config.yaml", "classes.txt"})
        if (std::error_code absent;
            fs::exists((isInSplit ? top.parent_path() : top) / name, absent))
            survey.labelFiles.push_back(
                prefixOf(isInSplit ? top.parent_path() : top, survey.dataset.root) + name);
}

/// Keeps the labels that were asked for, and the files that may name their classes.
void narrowToChosenLabels(Survey& survey, const Path& labels) {
    const std::string suffix = isFolder(labels) ? "" : suffixOf(labels);
    const bool isConfig = suffix == ".yaml" || suffix == ".yml";
    std::erase_if(survey.labelFiles, [&](const std::string& file) {
        return !namesClasses(file) && !file.contains("ImageSets/") &&
               !(isConfig ? hasSuffix(file, {".txt"}) : hasSuffix(file, {".yaml", ".yml"}));
    });
    if (suffix == ".json" || isConfig) {
        survey.labelFiles.push_back(prefixOf(parentOf(labels), survey.dataset.root) +
                                    labels.filename().string());
    } else if (suffix.empty()) {
        addFilesIn(survey, labels, Depth::Recursive, true, false);
    } else { // one file of a format that has one for each image stands for its neighbours
        const std::string prefix = prefixOf(parentOf(labels), survey.dataset.root);
        for (const std::string& file :
             listFiles(parentOf(labels), Depth::TopOnly, survey.dataset.problems))
            if (hasSuffix(file, {suffix}))
                survey.labelFiles.push_back(prefix + file);
    }
}

} // namespace

Survey Survey::of(const Path& location, const DatasetOptions& options, const Watch& watch) {
    Survey survey{.dataset = {.location = location, .options = options}, .watch = watch};
    Dataset& dataset = survey.dataset;
    const bool isAnnotation =
        !isFolder(location) &&
        hasSuffix(location.filename().string(), {".json", ".yaml", ".yml", ".xml", ".txt"});
    const Path labels = isAnnotation && options.labels.empty() ? location : options.labels;
    const Path top = isAnnotation ? folderDescribedBy(location) : location;
    const Path pictures = options.images.empty() ? top : options.images;

    watch.report("Listing files", 0);
    if (isFolder(pictures)) {
        dataset.root = pictures;
        const std::vector<std::string> suffixes = wantedSuffixes(options);
        std::vector<std::string> files =
            listFiles(pictures, options.depth, dataset.problems, watch.stop);
        dataset.entries.reserve(files.size());
        for (std::string& file : files) {
            if (hasSuffix(file, suffixes))
                dataset.entries.push_back({file, file});
            else
                (hasSuffix(file, imageSuffixes()) ? survey.maskFiles : survey.labelFiles)
                    .push_back(std::move(file));
        }
        if (!options.images.empty() && isFolder(top) && !fs::equivalent(top, pictures))
            addFilesIn(survey, top, Depth::Recursive, true, true);
        else if (options.depth == Depth::Recursive)
            addNeighbours(survey);
    } else {
        dataset.root = parentOf(pictures);
        dataset.entries.push_back({pictures.filename().string(), pictures.filename().string()});
    }
    if (!labels.empty())
        narrowToChosenLabels(survey, labels);
    if (!options.masks.empty()) {
        survey.maskFiles.clear();
        addFilesIn(survey, isFolder(options.masks) ? options.masks : parentOf(options.masks),
                   Depth::Recursive, false, true);
    }
    for (std::vector<std::string>* files : {&survey.labelFiles, &survey.maskFiles}) {
        std::ranges::sort(*files);
        files->erase(std::ranges::unique(*files).begin(), files->end());
    }
    watch.report("Listing files", 1);
    return survey;
}

std::vector<std::string> Survey::labelFilesEndingIn(const std::string& suffix) const {
    const std::vector<std::string> suffixes{suffix};
    std::vector<std::string> found;
    std::ranges::copy_if(labelFiles, std::back_inserter(found),
                         [&](const std::string& file) { return hasSuffix(file, suffixes); });
    return found;
}

std::vector<Path> Survey::rivals(std::string_view first, std::string_view second) const {
    while (!first.empty() && baseNameOf(first) == baseNameOf(second)) {
        first = folderOf(first);
        second = folderOf(second);
    }
    return {pathOf(first), pathOf(second)};
}

void Survey::note(Severity severity, std::string file, std::string message) {
    dataset.problems.push_back({std::move(file), std::move(message), severity});
}

PictureFinder Survey::finder() const {
    std::vector<std::string_view> files;
    files.reserve(dataset.entries.size());
    for (const Entry& entry : dataset.entries)
        files.emplace_back(entry.file);
    return PictureFinder(std::move(files));
}

void Survey::pairUp(const std::vector<std::string>& files, std::string Entry::* field,
                    const std::function<std::string_view(std::string_view)>& stem) {
    const PictureFinder pictures = finder();
    // Beside one picture, the labels of all the others are no fault.
    const bool reportsOrphans =
        dataset.entries.size() > 1 ||
        fs::is_directory(dataset.options.images.empty() ? dataset.location
                                                        : dataset.options.images);
    std::vector<int> scores(dataset.entries.size(), -1);
    for (const std::string& file : files) {
        const PictureFinder::Match match = pictures.find(stem(file), file);
        if (match.pictures.empty()) {
            if (reportsOrphans)
                note(Severity::Warning, file, "there is no picture of this name");
            continue;
        }
        const std::string_view first = folderOf(dataset.entries[match.pictures.front()].file);
        for (const std::size_t index : match.pictures) {
            Entry& entry = dataset.entries[index];
            if (folderOf(entry.file) != first)
                throw AmbiguousLayout(fmt("{} fits pictures in several folders", file),
                                      &DatasetOptions::images, rivals(first, folderOf(entry.file)));
            if (match.score == scores[index] && folderOf(entry.*field) != folderOf(file))
                throw AmbiguousLayout(fmt("{} has labels in several folders", entry.file),
                                      field == &Entry::labelFile ? &DatasetOptions::labels
                                                                 : &DatasetOptions::masks,
                                      rivals(folderOf(entry.*field), folderOf(file)));
            if (scores[index] >= 0)
                note(Severity::Warning, match.score > scores[index] ? entry.*field : file,
                     fmt("not used, because {} has {}", entry.file,
                         match.score > scores[index] ? file : entry.*field));
            if (match.score > scores[index]) {
                entry.*field = file;
                scores[index] = match.score;
            }
        }
    }
}

std::uint64_t Survey::splitBit(std::string_view name) {
    const std::size_t index = std::ranges::find(dataset.splits, name) - dataset.splits.begin();
    if (index >= 64)
        return 0;
    if (index == dataset.splits.size())
        dataset.splits.emplace_back(name);
    return std::uint64_t{1} << index;
}

void Survey::markListed(const Path& list, std::string_view split) {
    try {
        std::string text = readText(list, largestLabelFile);
        std::ranges::replace(text, '\\', '/');
        const PictureFinder pictures = finder();
        const std::uint64_t bit = splitBit(split);
        for (const std::string_view line : linesOf(text))
            for (const std::size_t index :
                 pictures
                     .find(hasSuffix(line, imageSuffixes()) ? stemOf(line) : baseNameOf(line), line)
                     .pictures)
                dataset.entries[index].splits |= bit;
    } catch (const Error& error) {
        note(Severity::Error, list.string(), error.what());
    }
}

void Survey::shortenNames(const std::function<std::string(const Entry&)>& shorter) {
    std::unordered_map<std::string, int> uses;
    for (Entry& entry : dataset.entries)
        ++uses[entry.name = shorter(entry)];
    std::unordered_map<std::string_view, int> repeats;
    for (Entry& entry : dataset.entries)
        if (uses[entry.name] > 1)
            entry.name = ++repeats[entry.file] == 1
                             ? entry.file
                             : fmt("{} ({})", entry.file, repeats[entry.file]);
}

void Survey::readEach(const std::function<std::vector<FileProblem>(Entry&)>& read) {
    const std::size_t count = dataset.entries.size();
    std::vector<std::vector<FileProblem>> found(count);
    forEachInParallel(count, [&](std::size_t index) {
        Entry& entry = dataset.entries[index];
        try {
            if (index % 1024 == 0)
                watch.report("Reading labels",
                             static_cast<double>(index) / static_cast<double>(count));
            if (!entry.labelFile.empty() && !watch.stop.stop_requested())
                found[index] = read(entry);
        } catch (const std::exception& error) {
            found[index] = {{std::exchange(entry.labelFile, {}), error.what()}};
        }
    });
    watch.report("Reading labels", 1);
    for (std::vector<FileProblem>& problems : found)
        dataset.problems.append_range(problems);
}

} // namespace auglens
