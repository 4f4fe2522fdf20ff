#include "app/commands.h"
#include "app/console.h"
#include "core/backends/devices.h"
#include "core/formats/import.h"
#include "core/render/sheet.h"
#include "core/support/resources.h"
#include "core/support/text.h"
#include "ui/launch.h"

namespace auglens::app {
namespace {

int writeSheetInstead(const Options& options) {
    const Planner planner(readPipeline(options).pipeline);
    const Dataset dataset = openDataset(options.dataset, options.datasetOptions);
    Trace trace(planItem(options, planner, dataset), openDevice(options.device));
    trace.runAll();
    const Path file = ui::cacheFolder() / "sheet.png";
    std::filesystem::create_directories(file.parent_path());
    writeFileAtomically(file, encodePng(stageSheet(trace, planner.input().ignoreIndex)));
    printLine(fmt("There is no display, so the stage sheet was written to {}", file.string()));

    const Step* stop = trace.plan().stop();
    if (stop && stop->outcome == Outcome::Failed)
        throw Error(fmt("{}: the run ends at {}: {}", options.pipeline, stop->id, stop->reason));
    return 0;
}

} // namespace

int runWindow(const Options& options) {
    Options filled = options;
    if (filled.dataset.empty())
        filled.dataset = (options.datasetOptions.images.empty() ? samplesFolder()
                                                                : options.datasetOptions.images)
                             .string();
    if (filled.pipeline.empty())
        filled.pipeline = startingPreset().string();
    if (!ui::hasDisplay())
        return writeSheetInstead(filled);
    filled.device = openDevice(filled.device)->name(); // refuses a missing one before any window
    return ui::launch({filled.dataset, filled.datasetOptions, filled.item, filled.pipeline,
                       filled.importOptions, filled.seed, filled.device, filled.epoch.value_or(0)});
}

} // namespace auglens::app
