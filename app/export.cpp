#include "core/formats/export.h"

#include "app/commands.h"
#include "app/console.h"
#include "core/support/text.h"

namespace auglens::app {

int runExport(const Options& options) {
    const std::optional<Syntax> syntax = syntaxOf(options.out);
    if (!syntax || (options.to == "auglens" && syntax == Syntax::Python))
        throw UsageError(fmt("--out must end in {}.json or .yaml, which picks the syntax.",
                             options.to == "auglens" ? "" : ".py, "));
    const Pipeline pipeline = importPipeline(options.pipeline, options.importOptions).pipeline;
    if (std::filesystem::exists(options.out) && !options.force)
        throw Error(fmt("{} exists. Add --force to replace it.", options.out));

    const Export result = exportPipeline(pipeline, options.to, *syntax,
                                         checkInputs(options, InputSpec::from(pipeline.input)));
    if (result.blockers.empty())
        writeFileAtomically(options.out, result.text);

    Value::List stages;
    for (const ExportedStage& stage : result.stages) {
        stages.emplace_back(Value::Map{{"id", stage.id},
                                       {"type", stage.type},
                                       {"fidelity", nameOf(stage.fidelity)},
                                       {"note", stage.note}});
        if (!options.json && result.blockers.empty())
            printLine(fmt("{:<6} {}{}", nameOf(stage.fidelity), stage.type,
                          stage.note.empty() ? "" : ": " + stage.note));
    }
    for (const std::string& blocker : result.blockers)
        printMessage(Severity::Error, fmt("{}: {}", options.pipeline, blocker), stderr);
    if (options.json)
        printJson(Value::Map{{"stages", std::move(stages)},
                             {"written", result.blockers.empty()},
                             {"errors", Value::listOf(result.blockers)}});
    else
        printLine(result.blockers.empty() ? "Wrote " + options.out : "Nothing was written.");
    return result.blockers.empty() ? 0 : 1;
}

} // namespace auglens::app
