#include "core/formats/export.h"

#include "core/formats/albumentations_config.h"
#include "core/formats/json.h"
#include "core/formats/mmpose0_config.h"
#include "core/formats/pipeline_file.h"
#include "core/formats/yaml.h"
#include "core/support/text.h"

#include <algorithm>

namespace auglens {
namespace {

void removeDisabled(std::vector<Stage>& stages) {
    std::erase_if(stages, [](const Stage& stage) { return !stage.enabled; });
    for (Stage& stage : stages)
        removeDisabled(stage.stages);
}

} // namespace

std::string_view nameOf(Fidelity fidelity) {
    return std::array{"exact", "close", "impossible"}[static_cast<int>(fidelity)];
}

std::string nativeText(const Pipeline& pipeline, Syntax syntax) {
    if (syntax == Syntax::Python)
        throw Error("An AugLens pipeline is YAML or JSON; end the file's name in .yaml or .json.");
    return syntax == Syntax::Json ? toJson(toValue(pipeline)) : toYaml(toValue(pipeline));
}

Export exportPipeline(const Pipeline& pipeline, std::string_view format, Syntax syntax,
                      std::span<const CheckInput> inputs) {
    if (format == "auglens") {
        Export native{nativeText(pipeline, syntax)};
        forEachStage(pipeline.stages,
                     [&](const Stage& stage) { native.stages.push_back({stage.id, stage.type}); });
        return native;
    }

    Pipeline active = pipeline;
    removeDisabled(active.stages);
    const bool isAlbumentations = format == "albumentations";
    Export result =
        isAlbumentations ? toAlbumentations(active, syntax) : toMmpose(active, format, syntax);
    // What is checked is what will train, so for mmpose that includes the wrappers that we add.
    for (const Problem& problem :
         checkPipeline(Planner(isAlbumentations ? active : wrappedForMmpose(active)), inputs))
        if (problem.severity == Severity::Error)
            result.blockers.push_back(fmt("{}: {}", problem.stage, problem.message));
    for (const ExportedStage& stage : result.stages)
        if (stage.fidelity == Fidelity::Impossible)
            result.blockers.push_back(fmt("{} ({}): {}", stage.id, stage.type, stage.note));
    if (!result.blockers.empty())
        result.text.clear();
    return result;
}

} // namespace auglens
