#include "app/commands.h"
#include "app/console.h"
#include "core/formats/import.h"
#include "core/formats/pipeline_file.h"
#include "core/support/text.h"

namespace auglens::app {

int runCheck(const Options& options) {
    const Planner planner(readPipeline(options).pipeline);
    const std::vector<Problem> problems =
        checkPipeline(planner, checkInputs(options, planner.input()));

    Value::List described;
    for (const Problem& problem : problems) {
        const Stage* stage = findStage(planner.pipeline(), problem.stage);
        const int line = stage ? stage->line : 0;
        described.emplace_back(Value::Map{{"rule", problem.rule},
                                          {"severity", nameOf(problem.severity)},
                                          {"stage", stage ? Value(stage->id) : Value()},
                                          {"line", line > 0 ? Value(line) : Value()},
                                          {"message", problem.message}});
        if (problem.fix)
            described.back().set("fix",
                                 toValue(Pipeline{.stages = {*problem.fix}})["stages"].list()[0]);
        if (!options.json)
            printMessage(problem.severity,
                         fmt("{}{}: {}{} [{}]", options.pipeline, line > 0 ? fmt(":{}", line) : "",
                             stage ? stage->id + ": " : "", problem.message, problem.rule));
    }
    const std::size_t errors = countOf(Severity::Error, problems);
    if (options.json)
        printJson(Value::Map{{"problems", std::move(described)}});
    else
        printLine(fmt("{}, {}", counted(errors, "error"),
                      counted(countOf(Severity::Warning, problems), "warning")));
    return errors == 0 ? 0 : 1;
}

} // namespace auglens::app
