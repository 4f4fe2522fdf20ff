#include "app/commands.h"
#include "app/console.h"
#include "core/backends/cpu/cpu_backend.h"
#include "core/support/text.h"

namespace auglens::app {

int runApply(const Options& options) {
    const Pipeline pipeline = readPipeline(options).pipeline;
    const Dataset dataset = openDataset(options.dataset, options.datasetOptions);
    setCpuThreads(1); // the samples keep all cores busy
    ProgressLine line;
    const Applied result =
        applyPipeline(pipeline, dataset, options.apply, {},
                      [&](std::int64_t done, std::int64_t all) { line.show(done, all); });
    line.clear();

    Value::List failures;
    for (const std::string& notice : result.notices)
        printMessage(Severity::Note, notice, stderr);
    for (const FileProblem& failure : result.failures) {
        printMessage(Severity::Error, fmt("{}: {}", failure.file, failure.message), stderr);
        failures.emplace_back(Value::Map{{"file", failure.file}, {"message", failure.message}});
    }
    if (options.json)
        printJson(Value::Map{{"written", result.written},
                             {"dropped", result.dropped},
                             {"failed", result.failed},
                             {"failures", failures},
                             {"complete", result.isComplete},
                             {"notes", Value::listOf(result.notices)}});
    else
        printLine(fmt("{} in {}.{}", result.summary(), options.apply.out.string(),
                      result.isComplete
                          ? ""
                          : " The last shard to finish writes the files of the whole set."));
    return result.failed == 0 ? 0 : 1;
}

} // namespace auglens::app
