// The YAML file beside a data set: Ultralytics' data.yaml, or one that pairs images with masks.

#include "core/dataset/labels/annotations.h"
#include "core/dataset/paths.h"
#include "core/dataset/survey.h"
#include "core/formats/yaml.h"
#include "core/support/text.h"

#include <algorithm>
#include <numeric>

namespace auglens {
namespace {

namespace fs = std::filesystem;

constexpr std::array splitKeys{"train", "val", "valid", "test"};

const Value& classNamesIn(const Value& config) {
    return config.find("names") ? config["names"] : config["classes"];
}

void findConfig(Survey& survey) {
    std::vector<std::string> files = survey.labelFilesEndingIn(".yaml");
    files.append_range(survey.labelFilesEndingIn(".yml"));
    const auto isUsual = [](const std::string& file) {
        return lowered(stemOf(file)).starts_with("data");
    };
    std::ranges::stable_sort(files, {}, [&](const std::string& file) {
        return std::pair(foldersOf(file).size(), !isUsual(file));
    });
    files.resize(std::min<std::size_t>(files.size(), 20));
    for (const std::string& file : files) {
        try {
            Value config = parseYaml(readText(survey.pathOf(file), largestConfig)).value;
            if (classNamesIn(config).isList() || classNamesIn(config).isMap() ||
                config.find("nc")) {
                survey.configFile = file;
                survey.config = std::move(config);
                return;
            }
        } catch (const Error& error) {
            if (isUsual(file) || files.size() == 1)
                survey.note(Severity::Error, file, error.what());
        }
    }
}

void readClasses(Survey& survey) {
    const auto add = [&](const Value& id, const Value& name) {
        if (id.isWhole() && id.number() >= 0 && id.number() <= UINT16_MAX)
            survey.classes.push_back({classNameFrom(name, brief(id)), id.integer()});
    };
    for (const Value& name : classNamesIn(survey.config).list())
        add(survey.classes.size(), name);
    for (const auto& [id, name] : classNamesIn(survey.config).map())
        add(numberIn(id), name);
}

/// Where a path leads, though it may be from another machine or from before the set was moved: as
/// it is written, or else by the longest end of it that exists beside the config.
std::optional<Path> locate(const Path& folder, const std::string& base,
                           const std::string& written) {
    const auto portable = [](std::string text) {
        std::ranges::replace(text, '\\', '/');
        return Path(text);
    };
    const Path whole = (portable(base) / portable(written)).lexically_normal();
    std::vector<Path> tried{whole};
    for (auto part = std::next(whole.begin()); part != whole.end() && !part->empty(); ++part)
        tried.push_back(std::accumulate(std::next(part), whole.end(), *part, std::divides()));
    for (const Path& each : tried)
        if (std::error_code absent; fs::exists(folder / each, absent))
            return folder / each;
    return std::nullopt;
}

void markFolder(Survey& survey, const Path& folder, std::uint64_t bit) {
    Dataset& dataset = survey.dataset;
    const std::string prefix = prefixOf(folder, dataset.root);
    const auto isIn = [&](const Entry& entry) { return entry.file.starts_with(prefix); };
    if (prefix.starts_with("..") && std::ranges::none_of(dataset.entries, isIn)) {
        for (const std::string& file :
             listFiles(folder, Depth::Recursive, dataset.problems, survey.watch.stop))
            if (hasSuffix(file, imageSuffixes()))
                dataset.entries.push_back({prefix + file, prefix + file});
        std::string labels = prefix;
        if (const std::size_t at = labels.rfind("images/");
            at != std::string::npos &&
            fs::is_directory(dataset.root / labels.replace(at, 6, "labels")))
            for (const std::string& file :
                 listFiles(dataset.root / labels, Depth::Recursive, dataset.problems))
                if (!std::ranges::binary_search(survey.labelFiles, labels + file))
                    survey.labelFiles.push_back(labels + file);
        std::ranges::sort(survey.labelFiles);
    }
    for (Entry& entry : dataset.entries)
        entry.splits |= isIn(entry) ? bit : 0;
}

} // namespace

void readConfig(Survey& survey) {
    findConfig(survey);
    readClasses(survey);
    Dataset& dataset = survey.dataset;
    if (survey.configFile.empty() || survey.configFile.starts_with("..") ||
        !dataset.options.images.empty())
        return; // the user has said which pictures they want

    const Path folder = survey.pathOf(survey.configFile).parent_path();
    bool isComplete = true;
    for (const char* key : splitKeys) {
        const Value& split =
            survey.config[key].isMap() ? survey.config[key]["images"] : survey.config[key];
        for (const Value& written :
             split.isList() ? std::span(split.list()) : std::span(&split, 1)) {
            if (written.text().empty())
                continue;
            const std::optional<Path> found =
                locate(folder.empty() ? "." : folder, survey.config["path"].text(), written.text());
            if (!found) {
                isComplete = false;
                survey.note(Severity::Warning, survey.configFile,
                            fmt("line {}: “{}” was not found", written.line(), written.text()));
            } else if (fs::is_directory(*found)) {
                markFolder(survey, *found, survey.splitBit(splitWordIn(key)));
            } else {
                survey.markListed(*found, splitWordIn(key));
            }
        }
    }
    // Plots of earlier runs, say, lie in the same tree.
    if (isComplete && std::ranges::any_of(dataset.entries, &Entry::splits)) {
        for (const Entry& entry : dataset.entries)
            if (entry.splits == 0)
                survey.maskFiles.push_back(entry.file);
        std::erase_if(dataset.entries, [](const Entry& entry) { return entry.splits == 0; });
    }
}

bool namesClasses(const std::string& file) {
    return lowered(baseNameOf(file)) == "classes.txt" || hasSuffix(file, {".names"});
}

void readNamesFile(Survey& survey) {
    const auto file = std::ranges::find_if(survey.labelFiles, namesClasses);
    if (!survey.classes.empty() || file == survey.labelFiles.end())
        return;
    try {
        const std::string text = readText(survey.pathOf(*file), largestLabelFile);
        for (const std::string_view name : linesOf(text))
            if (!name.empty())
                survey.classes.push_back({std::string(name), std::ssize(survey.classes)});
    } catch (const Error& error) {
        survey.note(Severity::Error, *file, error.what());
    }
}

} // namespace auglens
