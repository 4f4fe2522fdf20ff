#include "core/dataset/scan.h"

#include "app/commands.h"
#include "app/console.h"
#include "core/support/text.h"

#include <algorithm>

namespace auglens::app {
namespace {

Value describeImage(const Dataset& dataset, const Entry& entry, const Scanned& scanned) {
    const ImageInfo& info = *scanned.info;
    Value image = Value::Map{{"name", entry.name},          {"width", info.width},
                             {"height", info.height},       {"channels", info.channels},
                             {"dtype", nameOf(info.dtype)}, {"objects", entry.objectCount}};
    Value::List splits;
    for (std::size_t index = 0; index < dataset.splits.size(); ++index)
        if ((entry.splits >> index & 1) != 0)
            splits.emplace_back(dataset.splits[index]);
    Value::List classes;
    for (const int index : entry.classes)
        classes.emplace_back((*dataset.classes)[index].name);
    image.set("splits", std::move(splits));
    image.set("classes", std::move(classes));
    if (!entry.maskFile.empty())
        image.set("mask", entry.maskFile);
    if (!scanned.maskIds.empty())
        image.set("mask_ids", Value::listOf(scanned.maskIds));
    return image;
}

Value describeClasses(const ClassList& classes) {
    Value::List described;
    for (const ObjectClass& each : classes) {
        Value::List pairs;
        for (const IndexPair& pair : each.flipPairs)
            pairs.push_back(Value::listOf(pair));
        described.emplace_back(Value::Map{{"name", each.name},
                                          {"id", each.id < 0 ? Value() : Value(each.id)},
                                          {"flip_pairs", std::move(pairs)}});
    }
    return described;
}

void printAsJson(const Dataset& dataset, const std::vector<Scanned>& scanned,
                 const std::vector<FileProblem>& problems) {
    Value::List images;
    for (std::size_t index = 0; index < scanned.size(); ++index)
        if (scanned[index].info)
            images.push_back(describeImage(dataset, dataset.entries[index], scanned[index]));
    Value::List faults;
    Value::List notes;
    for (const FileProblem& each : problems)
        (each.severity == Severity::Note ? notes : faults)
            .emplace_back(Value::Map{{"file", each.file},
                                     {"severity", nameOf(each.severity)},
                                     {"message", each.message}});
    Value all = Value::Map{{"format", dataset.format},
                           {"splits", Value::listOf(dataset.splits)},
                           {"classes", describeClasses(*dataset.classes)}};
    all.set("images", std::move(images));
    all.set("problems", std::move(faults));
    all.set("notes", std::move(notes));
    printJson(all);
}

void printAsText(const Dataset& dataset, const std::vector<Scanned>& scanned,
                 const std::vector<FileProblem>& problems) {
    std::size_t readable = 0;
    std::size_t objects = 0;
    std::uint64_t bytes = 0;
    for (std::size_t index = 0; index < scanned.size(); ++index) {
        const Entry& entry = dataset.entries[index];
        if (const std::optional<ImageInfo>& info = scanned[index].info) {
            ++readable;
            objects += entry.objectCount;
            bytes += info->byteCount();
            printLine(fmt("{}  {}×{}×{} {}{}{}", entry.name, info->width, info->height,
                          info->channels, nameOf(info->dtype),
                          dataset.readObjects ? ", " + counted(entry.objectCount, "object") : "",
                          entry.maskFile.empty() ? "" : ", mask"));
        }
    }
    for (const FileProblem& problem : problems)
        printMessage(problem.severity, fmt("{}: {}.", problem.file, problem.message));
    printLine(fmt("{} ({} decoded), {}, format: {}, {}{}", counted(readable, "image"),
                  formatBytes(bytes), counted(objects, "object"), dataset.format,
                  counted(problems.size(), "problem"),
                  dataset.splits.empty() ? "" : "; splits: " + join(dataset.splits)));
}

} // namespace

int runScan(const Options& options) {
    const Dataset dataset = openDataset(options.dataset, options.datasetOptions);
    const std::vector<Scanned> scanned =
        scanDataset(dataset, options.decode ? Thoroughness::Decode : Thoroughness::Headers);
    std::vector<FileProblem> problems = dataset.problems;
    for (std::size_t index = 0; index < scanned.size(); ++index) {
        if (!scanned[index].problem.empty())
            problems.push_back({dataset.entries[index].name, scanned[index].problem});
        problems.append_range(scanned[index].remarks);
    }
    (options.json ? printAsJson : printAsText)(dataset, scanned, problems);
    return std::ranges::contains(problems, Severity::Error, &FileProblem::severity) ? 1 : 0;
}

} // namespace auglens::app
