#include "app/commands.h"
#include "app/console.h"
#include "core/audit/run.h"
#include "core/audit/suggest.h"
#include "core/backends/cpu/cpu_backend.h"
#include "core/formats/audit_file.h"
#include "core/formats/yaml.h"
#include "core/support/text.h"

#include <cmath>

namespace auglens::app {
namespace {

std::vector<std::string> breachesOf(const Audit& audit, const Options::Limits& limits) {
    std::vector<std::string> breaches;
    if (audit.failed > limits.failed)
        breaches.push_back(fmt("{} would crash training.", counted(audit.failed, "sample")));
    if (limits.survival && audit.objects.kept() < *limits.survival)
        breaches.push_back(fmt("{} of the objects are kept, and --min-survival is {}.",
                               percentText(audit.objects.kept()), *limits.survival));
    const double empty = 1.0 * audit.emptied.count / std::max<std::int64_t>(1, audit.finished());
    for (const auto& [name, share, limit] : {std::tuple("empty", empty, limits.empty),
                                             {"clipping", audit.meanClipping(), limits.clipping},
                                             {"padding", audit.meanPadding(), limits.padding}})
        if (limit && share > *limit)
            breaches.push_back(
                fmt("--max-{} is {}, and the audit found {}.", name, *limit, percentText(share)));
    return breaches;
}

void printSummary(const Summary& summary) {
    for (const Chart& chart : summary.charts) {
        printLine(chart.title);
        for (const Bar& bar : chart.bars)
            printLine(fmt(
                "  {:<36} {}{}", bar.label,
                chart.isList ? "" : fmt("{:<21}", std::string(std::lround(20 * bar.length), '#')),
                bar.text));
    }
    std::vector<std::string> figures;
    figures.reserve(summary.figures.size());
    for (const auto& [figure, meaning] : summary.figures)
        figures.push_back(fmt("{} {}", figure, meaning));
    printLine(join(figures));
    for (const std::string& caveat : summary.caveats)
        printMessage(Severity::Note, caveat, stderr);
}

int suggest(const Options& options, const Pipeline& pipeline, const Dataset& dataset) {
    const std::size_t dot = options.suggest.rfind('.');
    const Options::Limits& limits = options.limits;
    const bool keeps = limits.survival.has_value();
    const Suggestion found = suggestRange(
        pipeline, dataset, options.suggest.substr(0, dot), options.suggest.substr(dot + 1),
        {keeps ? Goal::Kind::KeepObjects : Goal::Kind::LimitClipping,
         limits.survival.value_or(limits.clipping.value_or(0))});
    if (options.json)
        printJson(Value::Map{{"value", found.value},
                             {keeps ? "survival" : "clipping", found.share},
                             {"samples", found.samples}});
    else
        printLine(fmt("{}: {} ({} {}, over {})", options.suggest, toYamlLine(found.value),
                      percentText(found.share), keeps ? "kept" : "clipped",
                      counted(found.samples, "sample")));
    return 0;
}

} // namespace

int runAudit(const Options& options) {
    const Options::Limits& limits = options.limits;
    if (options.labelsOnly && (limits.clipping || limits.padding))
        throw UsageError("--max-clipping and --max-padding need pixels; leave --labels-only out.");
    if (!options.suggest.empty() && (!options.suggest.contains('.') ||
                                     limits.survival.has_value() == limits.clipping.has_value()))
        throw UsageError(
            "--suggest takes STAGE.ARGUMENT, and either --min-survival or --max-clipping.");
    if (const std::string suffix = suffixOf(options.html);
        !options.html.empty() && suffix != ".html" && suffix != ".htm")
        throw UsageError("--html must end in .html, so that it replaces no other kind of file.");
    if (const Path folder =
            std::filesystem::absolute(options.html.empty() ? "x" : options.html).parent_path();
        !std::filesystem::is_directory(folder))
        throw Error(fmt("The folder {} for --html does not exist.", folder.string()));
    const Planner planner(readPipeline(options).pipeline);
    const auto dataset =
        std::make_shared<const Dataset>(openDataset(options.dataset, options.datasetOptions));
    setCpuThreads(1); // the samples keep all cores busy
    if (!options.suggest.empty())
        return suggest(options, planner.pipeline(), *dataset);

    ProgressLine line;
    const Audit audit =
        auglens::runAudit(planner, *dataset, {options.draws, options.labelsOnly}, {},
                          [&](const Audit& sofar) { line.show(sofar.samples, sofar.planned); });
    line.clear();
    if (!options.html.empty())
        writeFileAtomically(
            options.html,
            auditReport(audit, planner, *dataset, Path(options.pipeline).filename().string(),
                        reviewPipeline(planner, evidenceFor(options, planner.input(), dataset))));

    const std::vector<std::string> breaches = breachesOf(audit, limits);
    if (options.json) {
        Value described = toValue(audit, planner, *dataset);
        described.set("errors", Value::listOf(breaches));
        printJson(described);
    } else {
        printSummary(summarise(audit, planner, *dataset));
    }
    for (const std::string& breach : breaches)
        printMessage(Severity::Error, breach, stderr);
    return breaches.empty() ? 0 : 1;
}

} // namespace auglens::app
