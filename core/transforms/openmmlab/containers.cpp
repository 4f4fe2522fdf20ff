#include "core/support/text.h"
#include "core/transforms/catalogue.h"
#include "core/transforms/openmmlab/common.h"
#include "core/transforms/openmmlab/families.h"

#include <algorithm>

namespace auglens::openmmlab {
namespace {

Transform container(std::string type, std::string summary, std::vector<Param> params,
                    void (*plan)(StageContext&)) {
    Transform transform = defined(std::move(type), "Containers", std::move(summary),
                                  std::move(params), plan, {}, Moves::Labels);
    transform.schema.needs = {};
    transform.schema.isContainer = true;
    return transform;
}

void inOrder(StageContext& stage) {
    stage.runChildren(stage.scope);
}

Transform randomChoice() {
    Param weights =
        weightList("prob", "The chance of each stage, such as [0.75, 0.25]; by default all alike.");
    weights.needsFloats = true;
    Transform choice = container("mmcv.RandomChoice", "Runs one of its stages.", {weights},
                                 [](StageContext& stage) { stage.runOneChild(); });
    choice.schema.draws = {"choice"};
    choice.schema.gate = "prob";
    choice.schema.gating = Schema::Gating::Never;
    choice.schema.forcesChoice = true;
    choice.shareOut = [](const Args& args, std::vector<double>& shares) {
        if (args["prob"].isNull())
            std::ranges::fill(shares, 1);
        normaliseWeights(args, shares);
    };
    return choice;
}

/// For wrappers that hand Albumentations the image alone.
void planImageWrapper(StageContext& stage) {
    stage.runChildren({.masks = {},
                       .wrapper = fmt("{}'s wrapper", libraryTitle(libraryOf(stage.type()))),
                       .labelsFollow = false});
}

void planDetectionWrapper(StageContext& stage) {
    Scope inner{.masks = {}, .wrapper = "mmdet's Albu"};
    if (stage.args["keymap"].find("gt_masks") || stage.args["keymap"].find("gt_seg_map"))
        inner.masks = stage.scope.masks;
    inner.labelsFollow = !stage.args["bbox_params"].isNull();
    if (inner.labelsFollow) {
        const Value& given = stage.args["bbox_params"];
        const auto limit = [&](std::string_view name) {
            return given[name].isNumber() ? given[name].number() : 0;
        };
        inner.rules.boxes = {limit("min_area"), limit("min_visibility"), limit("min_width"),
                             limit("min_height")};
    }
    const bool hadBoxes = !boxesOf(stage).empty();
    stage.runChildren(inner);
    stage.filterLabels(inner.rules);
    if (hadBoxes && boxesOf(stage).empty() && stage.args.flag("skip_img_without_anno"))
        stage.dropSample("No box is left.");
    if (hadBoxes && boxesOf(stage).empty() && stage.surelyPasses(Target::Mask))
        stage.report(Severity::Warning, "library-version",
                     "With masks and no box left, mmdet 3.3's wrapper raises an IndexError. Set "
                     "“skip_img_without_anno”.");
}

Transform wrapper(std::string type, std::vector<Param> params, void (*plan)(StageContext&)) {
    params.push_back(keptArgument("keymap", Value()));
    Transform transform =
        container(std::move(type), "Runs Albumentations stages, on pixels that are still BGR.",
                  std::move(params), plan);
    transform.schema.holds = "albumentations";
    return transform;
}

/// These hand their stages several frames or branches in turn; the preview shows one.
Transform broadcaster(std::string type) {
    Transform transform =
        container(std::move(type),
                  "Runs its stages on each frame or set of boxes; one is previewed.", {}, inOrder);
    transform.schema.keepsOtherArguments = true;
    return transform;
}

} // namespace

std::vector<Transform> containers() {
    Transform forPose = wrapper("mmpose.Albumentation", {}, planImageWrapper);
    forPose.review = [](const Args&) {
        return std::vector{missingAlbumentationsModule("mmpose 1.3")};
    };
    const Transform forClasses = wrapper("mmpretrain.Albumentations", {}, planImageWrapper);
    return {
        container("mmcv.Compose", "Runs its stages in order.", {}, inOrder),
        container("mmcv.RandomApply", "Runs all of its stages, or none.",
                  {probability("prob", 0.5)}, inOrder),
        randomChoice(),
        broadcaster("mmcv.TransformBroadcaster"),
        broadcaster("mmdet.ProposalBroadcaster"),
        forPose,
        forClasses,
        renamed(forClasses, "mmpretrain.Albu"),
        wrapper("mmdet.Albu",
                {keptArgument(
                     "bbox_params", Value(),
                     "Albumentations' BboxParams as a map; without it, boxes stay where they are."),
                 flag("skip_img_without_anno", false, "Drops a sample that has no box left.")},
                planDetectionWrapper)};
}

} // namespace auglens::openmmlab
