#include "core/pipeline/edits.h"

#include "core/support/error.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"

#include <algorithm>

namespace auglens {
namespace {

template <class Tree>
auto& childrenOf(Tree& pipeline, const std::string& parent) {
    if (parent.empty())
        return pipeline.stages;
    auto* stage = findStage(pipeline, parent);
    if (!stage)
        throw Error(fmt("there is no stage “{}”", parent));
    return stage->stages;
}

} // namespace

Place placeOf(const Pipeline& pipeline, std::string_view id) {
    const std::vector<const Stage*> path = pathTo(pipeline, id);
    if (path.empty())
        throw Error(fmt("there is no stage “{}”", id));
    const std::string parent = path.size() > 1 ? path[path.size() - 2]->id : "";
    return {parent, static_cast<std::size_t>(path.back() - childrenOf(pipeline, parent).data())};
}

Place placeAfter(const Pipeline& pipeline, std::string_view id) {
    const Stage* stage = findStage(pipeline, id);
    if (!stage)
        return {"", pipeline.stages.size()};
    if (holdsStages(*stage))
        return {stage->id, stage->stages.size()};
    Place place = placeOf(pipeline, id);
    ++place.index;
    return place;
}

Place placeAbove(const Pipeline& pipeline, const Place& own) {
    if (own.index == 0)
        return own.parent.empty() ? own : placeOf(pipeline, own.parent);
    const Stage& above = childrenOf(pipeline, own.parent)[own.index - 1];
    return holdsStages(above) ? Place{above.id, above.stages.size()}
                              : Place{own.parent, own.index - 1};
}

Place placeBelow(const Pipeline& pipeline, const Place& own) {
    const std::vector<Stage>& siblings = childrenOf(pipeline, own.parent);
    if (own.index + 1 < siblings.size()) {
        const Stage& below = siblings[own.index + 1];
        return holdsStages(below) ? Place{below.id, 0} : Place{own.parent, own.index + 2};
    }
    if (own.parent.empty())
        return own;
    const Place outer = placeOf(pipeline, own.parent);
    return {outer.parent, outer.index + 1};
}

Stage newStage(std::string_view type) {
    Stage stage{.type = std::string(type)};
    if (const Transform* transform = findTransform(type))
        for (const Param& param : transform->schema.params)
            if (param.required || param.startsSet)
                stage.args.set(param.name, param.required ? param.initial : param.whenSet);
    return stage;
}

std::string insertStage(Pipeline& pipeline, const Place& place, Stage stage) {
    std::vector<Stage>& siblings = childrenOf(pipeline, place.parent);
    const auto index = static_cast<std::ptrdiff_t>(std::min(place.index, siblings.size()));
    const auto inserted = siblings.insert(siblings.begin() + index, std::move(stage));
    assignMissingIds(pipeline);
    requireWithinLimits(pipeline);
    return inserted->id;
}

std::string duplicateStage(Pipeline& pipeline, std::string_view id) {
    Place place = placeOf(pipeline, id);
    Stage copy = childrenOf(pipeline, place.parent)[place.index++];
    copy.id.clear();
    forEachStage(copy.stages, [](Stage& inner) { inner.id.clear(); });
    return insertStage(pipeline, place, std::move(copy));
}

Stage removeStage(Pipeline& pipeline, std::string_view id) {
    const Place place = placeOf(pipeline, id);
    std::vector<Stage>& siblings = childrenOf(pipeline, place.parent);
    Stage removed = std::move(siblings[place.index]);
    siblings.erase(siblings.begin() + static_cast<std::ptrdiff_t>(place.index));
    return removed;
}

void moveStage(Pipeline& pipeline, std::string_view id, Place place) {
    if (std::ranges::contains(pathTo(pipeline, place.parent), id, &Stage::id))
        throw Error("a stage cannot be moved into itself");
    const Place from = placeOf(pipeline, id);
    if (from.parent == place.parent && from.index < place.index)
        --place.index;
    insertStage(pipeline, place, removeStage(pipeline, id));
}

bool holdsStages(const Stage& stage) {
    const Transform* transform = findTransform(stage.type);
    return transform ? transform->schema.isContainer : !stage.stages.empty();
}

} // namespace auglens
