#include "app/commands.h"
#include "app/console.h"
#include "core/apply/output_folder.h"
#include "core/backends/devices.h"
#include "core/formats/import.h"
#include "core/formats/json.h"
#include "core/formats/trace_file.h"
#include "core/render/captions.h"
#include "core/render/sheet.h"
#include "core/support/text.h"

namespace auglens::app {
namespace fs = std::filesystem;
namespace {

constexpr std::array resultNames{"image.npy", "mask.npy", "sheet.png"};

/// An earlier trace is replaced, but nothing of the user's own.
void requireUsableFolder(const Path& folder, const Dataset& dataset) {
    requireOutside(folder, dataset);
    for (const char* name : resultNames)
        if (fs::exists(folder / name) && !fs::exists(folder / "trace.json"))
            throw Error(fmt("{} exists and is not from an earlier trace. Choose another folder for "
                            "--out.",
                            (folder / name).string()));
}

void writeResults(const Path& folder, const Trace& trace, const Value& described,
                  const InputSpec& input) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error)
        throw Error(fmt("{}: cannot be created: {}.", folder.string(), error.message()));
    writeFileAtomically(folder / "trace.json", toJson(described));
    // Otherwise an earlier run's image could pass for the result of one that gives none.
    for (const char* name : resultNames)
        fs::remove(folder / name);
    writeFileAtomically(folder / "sheet.png", encodePng(stageSheet(trace, input.ignoreIndex)));
    const Plan& plan = trace.plan();
    if (!plan.stop())
        writeFileAtomically(folder / "image.npy", encodeNpy(trace.imageAt(*plan.end)));
    if (!plan.stop() && plan.maskLane)
        writeFileAtomically(folder / "mask.npy",
                            encodeNpy(trace.imageAt(*plan.end, *plan.maskLane)));
}

void printSteps(const Trace& trace) {
    const Plan& plan = trace.plan();
    printLine(fmt("{}: {}, seed {}, on {}", plan.sampleName, imageCaption(plan.start->image),
                  plan.seed, trace.device()));
    for (const Step& step : plan.steps) {
        const Trace::Cost cost = trace.costOf(step);
        std::string line =
            fmt("{}{}: {}", std::string(2 * step.depth + 2, ' '), step.id, drawsCaption(step));
        if (step.outcome == Outcome::Applied)
            line += fmt(" -> {}, {}{}", imageCaption(step.after->image),
                        timeCaption(cost.milliseconds), cost.ranOnCpu ? ", on the CPU" : "");
        printLine(line);
    }
    auto histories = plan.histories();
    for (const Object& object : listIn(plan.end->objects))
        if (const std::vector<std::string>& history = histories[object.key()]; !history.empty())
            printLine(fmt("{} {}: {}", plan.end->objects->classOf(object).name, object.id,
                          join(history, "; ")));
}

} // namespace

int runTrace(const Options& options) {
    const Planner planner(readPipeline(options).pipeline);
    const Dataset dataset = openDataset(options.dataset, options.datasetOptions);
    requireUsableFolder(options.out, dataset);
    Trace trace(planItem(options, planner, dataset), openDevice(options.device));
    trace.runAll();
    const Value described = toValue(trace);
    writeResults(options.out, trace, described, planner.input());

    if (options.json) {
        printJson(described);
    } else {
        printSteps(trace);
        printLine(fmt("Wrote {}", options.out));
    }
    for (const ResolvedStage& resolved : planner.stages())
        for (const Problem& problem : resolved.problems)
            if (resolved.enabled && problem.rule.starts_with("unknown-"))
                printMessage(Severity::Warning, fmt("{}: {}", problem.stage, problem.message),
                             stderr);
    const Step* stop = trace.plan().stop();
    const bool failed = stop && stop->outcome == Outcome::Failed;
    if (stop)
        printMessage(failed ? Severity::Error : Severity::Note,
                     fmt("{}: the run ends at {}: {}", options.pipeline, stop->id, stop->reason),
                     stderr);
    return failed ? 1 : 0;
}

} // namespace auglens::app
