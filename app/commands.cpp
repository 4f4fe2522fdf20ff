#include "app/commands.h"

#include "app/console.h"
#include "core/checks/representatives.h"
#include "core/dataset/partners.h"
#include "core/formats/json.h"
#include "core/formats/trace_file.h"
#include "core/support/text.h"

#include <algorithm>

#include <ranges>

namespace auglens::app {
namespace {

constexpr std::uint64_t largestTrace = std::uint64_t{64} << 20;

/// Runs `work`, putting the file's name before the cause of an error.
template <class Work>
auto aboutFile(const Path& file, Work work) {
    try {
        return work();
    } catch (const Error& error) {
        throw Error(fmt("{}: {}.", file.string(), error.what()));
    }
}

} // namespace

Imported readPipeline(const Options& options) {
    Imported imported = importPipeline(options.pipeline, options.importOptions);
    imported.pipeline.seed = options.seed.value_or(imported.pipeline.seed);
    if (imported.mayBeVersion1)
        imported.notes.emplace_back(
            "read as Albumentations 2. If you train with 1.x, add --library-version 1.");
    for (const std::string& note : imported.notes)
        printMessage(Severity::Note, fmt("{}: {}", options.pipeline, note), stderr);
    return imported;
}

Evidence evidenceFor(const Options& options, const InputSpec& input,
                     std::shared_ptr<const Dataset> dataset) {
    Evidence evidence{.validation = validationIn(options.pipeline, options.importOptions)};
    if (options.dataset.empty())
        return evidence;
    if (!dataset)
        dataset =
            std::make_shared<const Dataset>(openDataset(options.dataset, options.datasetOptions));
    evidence.dataset = dataset;
    evidence.scanned =
        std::make_shared<const std::vector<Scanned>>(scanDataset(*dataset, Thoroughness::Headers));
    evidence.inputs = representatives(*dataset, *evidence.scanned, input);
    if (evidence.inputs.empty()) // loading the first one then throws the reason
        evidence.inputs.push_back(aboutFile(dataset->sourceOf(0).file, [&] {
            return checkInputOf(*dataset, 0, dataset->load(0, input));
        }));
    return evidence;
}

Plan planItem(const Options& options, const Planner& planner, const Dataset& dataset) {
    PlanOptions how{.pins = Pins::Use};
    std::string item = options.item;
    if (!options.replay.empty()) {
        aboutFile(options.replay, [&] {
            const Value saved = parseJson(readText(options.replay, largestTrace));
            how = replayOptions(saved);
            const bool isHere =
                std::ranges::contains(dataset.entries, saved["item"].text(), &Entry::name);
            if (item.empty() && isHere)
                item = saved["item"].text();
        });
    }
    if (options.seed)
        how.seed = options.seed;
    how.epoch = options.epoch.value_or(how.epoch);

    const std::size_t index = item.empty() ? 0 : dataset.indexOf(item);
    std::vector<std::string> faults;
    const Sample sample = aboutFile(dataset.sourceOf(index).file,
                                    [&] { return dataset.load(index, planner.input(), &faults); });
    for (const FileProblem& problem : dataset.problems)
        if (problem.file == dataset.entries[index].labelFile && problem.severity == Severity::Error)
            faults.push_back(fmt("{}: {}", problem.file, problem.message));
    for (const std::string& fault : faults | std::views::take(20))
        printMessage(Severity::Warning, fault + '.', stderr);
    how.partners = partnersIn(dataset, planner.input());
    return planner.plan(sample, dataset.entries[index].name, how);
}

} // namespace auglens::app
