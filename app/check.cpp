#include "app/commands.h"
#include "app/console.h"
#include "core/formats/import.h"
#include "core/formats/pipeline_file.h"
#include "core/support/text.h"

#include <ranges>

namespace auglens::app {

namespace {

void addDetails(Value& entry, const Problem& problem, const Pipeline& pipeline) {
    if (!problem.item.empty())
        entry.set("item", problem.item);
    if (problem.epoch)
        entry.set("epoch", *problem.epoch);
    if (!problem.files.empty())
        entry.set("files", Value::listOf(problem.files));
    if (!problem.fix)
        return;
    Pipeline fixed = pipeline;
    problem.fix->apply(fixed);
    entry.set("remedy", problem.fix->title);
    entry.set("fixed", toValue(fixed));
    if (const Stage* stage = findStage(fixed, problem.stage);
        stage && *stage != *findStage(pipeline, problem.stage))
        entry.set("fix", toValue(Pipeline{.stages = {*stage}})["stages"].list()[0]);
}

void printDetails(const Problem& problem) {
    constexpr std::size_t mostListed = 10;
    if (!problem.files.empty())
        printLine(
            fmt("  files: {}{}",
                join(problem.files | std::views::take(mostListed) | std::ranges::to<std::vector>()),
                problem.files.size() > mostListed ? ", … (--json lists all)" : ""));
    if (problem.fix)
        printLine("  fix: " + problem.fix->title);
}

} // namespace

int runCheck(const Options& options) {
    const Planner planner(readPipeline(options).pipeline);
    const std::vector<Problem> problems =
        reviewPipeline(planner, evidenceFor(options, planner.input()));

    Value::List described;
    for (const Problem& problem : problems) {
        const Stage* stage = findStage(planner.pipeline(), problem.stage);
        const int line = stage ? stage->line : 0;
        described.emplace_back(Value::Map{{"rule", problem.rule},
                                          {"severity", nameOf(problem.severity)},
                                          {"stage", stage ? Value(stage->id) : Value()},
                                          {"line", line > 0 ? Value(line) : Value()},
                                          {"message", problem.message}});
        addDetails(described.back(), problem, planner.pipeline());
        if (!options.json)
            printMessage(problem.severity,
                         fmt("{}{}: {}{} [{}]", options.pipeline, line > 0 ? fmt(":{}", line) : "",
                             stage ? stage->id + ": " : "", problem.message, problem.rule));
        if (!options.json)
            printDetails(problem);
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
