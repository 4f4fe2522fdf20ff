#include "core/formats/export.h"

#include "core/formats/albumentations_config.h"
#include "core/formats/json.h"
#include "core/formats/openmmlab_export.h"
#include "core/formats/openmmlab_import.h"
#include "core/formats/pipeline_file.h"
#include "core/formats/torchvision_source.h"
#include "core/formats/translation/translation.h"
#include "core/formats/ultralytics_config.h"
#include "core/formats/yaml.h"
#include "core/pipeline/edits.h"
#include "core/support/text.h"

#include <algorithm>

namespace auglens {
namespace {

/// Puts the translation's grades in place of those for what it made.
void regrade(Export& exported, const Pipeline& original,
             const std::vector<ExportedStage>& translated) {
    std::vector<ExportedStage> grades;
    forEachStage(original.stages, [&](const Stage& stage) {
        const auto own = std::ranges::find(translated, stage.id, &ExportedStage::id);
        const auto written = std::ranges::find(exported.stages, stage.id, &ExportedStage::id);
        grades.push_back(own != translated.end()            ? *own
                         : written != exported.stages.end() ? *written
                                                            : ExportedStage{stage.id, stage.type});
    });
    exported.stages = std::move(grades);
}

Export written(const Pipeline& active, std::string_view format, Syntax syntax,
               const ExportOptions& options) {
    if (format == "ultralytics")
        return toUltralytics(active, syntax);
    if (canInherit(format))
        return openmmlab::toConfig(active, format, syntax, options);
    const bool isTorchvision = format == "torchvision";
    Translation translation =
        (isTorchvision ? translateToTorchvision : translateToAlbumentations)(active);
    Export result =
        (isTorchvision ? toTorchvision : toAlbumentations)(translation.pipeline, syntax);
    regrade(result, active, translation.grades);
    result.written = std::move(translation.pipeline);
    return result;
}

} // namespace

std::string_view nameOf(Fidelity fidelity) {
    return std::array{"exact", "close", "impossible"}[static_cast<int>(fidelity)];
}

bool canInherit(std::string_view format) {
    return openmmlab::isToolbox(format) || format == "mmpose0" || format == "kneron";
}

std::string nativeText(const Pipeline& pipeline, Syntax syntax) {
    if (syntax == Syntax::Python)
        throw Error("An AugLens pipeline is YAML or JSON; end the file's name in .yaml or .json.");
    return syntax == Syntax::Json ? toJson(toValue(pipeline)) : toYaml(toValue(pipeline));
}

Export exportPipeline(const Pipeline& pipeline, std::string_view format, Syntax syntax,
                      std::span<const CheckInput> inputs, const ExportOptions& options) {
    if (format == "auglens") {
        Export native{nativeText(pipeline, syntax)};
        forEachStage(pipeline.stages,
                     [&](const Stage& stage) { native.stages.push_back({stage.id, stage.type}); });
        return native;
    }

    if (std::error_code absent;
        options.parent && std::filesystem::equivalent(options.out, options.parent->file, absent))
        throw Error(
            "A child config cannot replace the config that it inherits from. Choose another name.");

    Pipeline active = pipeline;
    removeDisabled(active.stages);
    Export result = written(active, format, syntax, options);
    result.format = format;
    // The toolboxes' configs have a loader; these two libraries leave it to the user's code.
    if (format == "albumentations" || format == "torchvision")
        for (const auto& [name, value] : active.input.map())
            if (const Param* param = inputSchema().param(name);
                param && value != param->initial &&
                (name == "color" || name == "exif" || name == "ignore_index"))
                result.notes.push_back(fmt("The file cannot hold the input's “{}: {}”; your loader "
                                           "and loss must see to it.",
                                           name, value.isText() ? value.text() : brief(value)));
    // What is checked is what will train, with the wrappers and the stages that we put in.
    std::vector<Problem> problems;
    if (result.written != active) {
        // A translation leaves out the arguments that it does not know.
        for (const ResolvedStage& resolved : resolveStages(active))
            for (const Problem& problem : resolved.problems)
                if (problem.rule == "unknown-argument" &&
                    !std::ranges::contains(resolved.stage->allow, problem.rule))
                    problems.push_back(problem);
    }
    if (!std::ranges::contains(result.stages, Fidelity::Impossible, &ExportedStage::fidelity) ||
        result.written == active)
        for (const Problem& problem : checkPipeline(Planner(result.written), inputs))
            if (!std::ranges::contains(problems, problem))
                problems.push_back(problem);
    for (const Problem& problem : problems) {
        if (problem.severity == Severity::Error)
            result.blockers.push_back(fmt("{}: {}", problem.stage, problem.message));
        const auto graded = std::ranges::find(result.stages, problem.stage, &ExportedStage::id);
        if (problem.rule == "pillow-input" && graded != result.stages.end() &&
            graded->fidelity == Fidelity::Exact)
            *graded = {graded->id, graded->type, Fidelity::Close, problem.message};
    }
    for (const ExportedStage& stage : result.stages)
        if (stage.fidelity == Fidelity::Impossible)
            result.blockers.push_back(fmt("{} ({}): {}", stage.id, stage.type, stage.note));
    if (!result.blockers.empty())
        result.text.clear();
    return result;
}

} // namespace auglens
