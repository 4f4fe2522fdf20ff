#include "core/dataset/scan.h"

#include "app/commands.h"
#include "app/console.h"
#include "core/support/text.h"

namespace auglens::app {

int runScan(const Options& options) {
    const Dataset dataset = openDataset(options.dataset, options.datasetOptions);
    const std::vector<Scanned> scanned =
        scanDataset(dataset, options.decode ? Thoroughness::Decode : Thoroughness::Headers);

    Value::List images;
    std::vector<FileProblem> problems = dataset.problems;
    std::size_t readable = 0;
    std::uint64_t bytes = 0;
    for (std::size_t index = 0; index < scanned.size(); ++index) {
        const Entry& entry = dataset.entries[index];
        if (!scanned[index].problem.empty())
            problems.push_back({entry.name, scanned[index].problem});
        const std::optional<ImageInfo>& info = scanned[index].info;
        if (!info)
            continue;
        ++readable;
        bytes += info->byteCount();
        if (options.json)
            images.emplace_back(Value::Map{{"name", entry.name},
                                           {"width", info->width},
                                           {"height", info->height},
                                           {"channels", info->channels},
                                           {"dtype", nameOf(info->dtype)},
                                           {"objects", 0}});
        else
            printLine(fmt("{}  {}×{}×{} {}", entry.name, info->width, info->height, info->channels,
                          nameOf(info->dtype)));
    }

    if (options.json) {
        Value::List described;
        for (const FileProblem& problem : problems)
            described.emplace_back(
                Value::Map{{"file", problem.file}, {"message", problem.message}});
        printJson(Value::Map{{"format", dataset.format},
                             {"images", std::move(images)},
                             {"problems", std::move(described)}});
    } else {
        for (const FileProblem& problem : problems)
            printMessage(Severity::Error, fmt("{}: {}.", problem.file, problem.message));
        printLine(fmt("{} ({} decoded), format: {}, {}", counted(readable, "image"),
                      formatBytes(bytes), dataset.format, counted(problems.size(), "problem")));
    }
    return problems.empty() ? 0 : 1;
}

} // namespace auglens::app
