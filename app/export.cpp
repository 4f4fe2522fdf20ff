#include "core/formats/export.h"

#include "app/commands.h"
#include "app/console.h"
#include "core/support/resources.h"
#include "core/support/text.h"
#include "core/verify/verify.h"

namespace auglens::app {

namespace {

/// Reports on the way, and adds to the blockers if it does not pass.
Value verify(const Options& options, Syntax syntax, Export& exported) {
    const Dataset dataset = openDataset(
        options.dataset.empty() ? samplesFolder() : Path(options.dataset), options.datasetOptions);
    const Verification result = verifyExport(exported, syntax, dataset, {options.verify});
    if (!options.json && result.failure.empty())
        printLine("Compared with " + result.library);
    Value::List stages;
    for (const Verification::Stage& stage : result.stages) {
        stages.emplace_back(Value::Map{{"id", stage.id},
                                       {"result", stage.result},
                                       {"note", stage.note},
                                       {"milliseconds", stage.milliseconds}});
        if (!options.json)
            printLine("  " + stage.caption());
    }
    if (!result.hasPassed())
        exported.blockers.push_back(result.failure.empty()
                                        ? "The library does not give what the preview shows."
                                        : result.failure);
    return Value::Map{
        {"library", result.library}, {"failure", result.failure}, {"stages", std::move(stages)}};
}

} // namespace

int runExport(const Options& options) {
    const std::optional<Syntax> syntax = syntaxOf(options.out);
    if (!syntax || (options.to == "auglens" && syntax == Syntax::Python))
        throw UsageError(fmt("--out must end in {}.json or .yaml, which picks the syntax.",
                             options.to == "auglens" ? "" : ".py, "));
    if (!options.verify.empty() && !canBeVerified(options.to))
        throw UsageError(fmt("--verify does not work with --to {}.", options.to));
    if (options.to == "torchvision" && syntax != Syntax::Python)
        throw UsageError("--out must end in .py: torchvision has no file format of its own.");
    const Imported imported = readPipeline(options);
    const Pipeline& pipeline = imported.pipeline;
    const bool inherits =
        imported.parent && !options.asList && canInherit(options.to) && syntax == Syntax::Python;
    if (std::filesystem::exists(options.out) && !options.force)
        throw Error(fmt("{} exists. Add --force to replace it.", options.out));

    Export result = exportPipeline(pipeline, options.to, *syntax,
                                   evidenceFor(options, InputSpec::from(pipeline.input)).inputs,
                                   {inherits ? &*imported.parent : nullptr, options.out});
    const Value verification = options.verify.empty() || !result.blockers.empty()
                                   ? Value()
                                   : verify(options, *syntax, result);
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
    for (const std::string& note : result.notes)
        if (!options.json && result.blockers.empty())
            printMessage(Severity::Note, note);
    for (const std::string& blocker : result.blockers)
        printMessage(Severity::Error, fmt("{}: {}", options.pipeline, blocker), stderr);
    if (options.json)
        printJson(Value::Map{{"stages", std::move(stages)},
                             {"verification", verification},
                             {"notes", Value::listOf(result.notes)},
                             {"written", result.blockers.empty()},
                             {"errors", Value::listOf(result.blockers)}});
    else
        printLine(result.blockers.empty() ? "Wrote " + options.out : "Nothing was written.");
    return result.blockers.empty() ? 0 : 1;
}

} // namespace auglens::app
