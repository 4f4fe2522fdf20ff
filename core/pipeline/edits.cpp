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

/// Where a container has a list with a weight for each stage, `change` keeps it in step.
template <class Change>
void changeWeights(Stage* container, const Change& change) {
    const Transform* transform = container ? findTransform(container->type) : nullptr;
    if (!transform)
        return;
    const std::string& gate = transform->schema.gate;
    if (!container->args[gate].isList() ||
        container->args[gate].list().size() != container->stages.size())
        return;
    Value::List weights = container->args[gate].list();
    change(weights);
    container->args.set(gate, std::move(weights));
}

Value argumentOf(const Stage& stage, const std::string& name) {
    const Transform* transform = findTransform(stage.type);
    const Param* param = transform ? transform->schema.param(name) : nullptr;
    return stage.args.find(name) || !param ? stage.args[name] : param->initial;
}

void describeArguments(const Stage& before, const Stage& after, std::vector<std::string>& changes) {
    std::vector<std::string> names = before.args.keys();
    for (const std::string& name : after.args.keys())
        if (!before.args.find(name))
            names.push_back(name);
    for (const std::string& name : names) {
        const Value old = argumentOf(before, name);
        const Value now = argumentOf(after, name);
        if (old.isMap() && now.isMap())
            describeArguments({.args = old}, {.id = fmt("{}: {}", after.id, name), .args = now},
                              changes);
        else if (old != now)
            changes.push_back(fmt("{}: {} {} → {}", after.id, name,
                                  old.isNull() ? "unset" : brief(old),
                                  now.isNull() ? "unset" : brief(now)));
    }
}

/// Its container, and the nearest stage before it that `other` has after it.
std::pair<std::string, std::string> surroundingsOf(const Pipeline& pipeline, const std::string& id,
                                                   const Pipeline& other) {
    const Place place = placeOf(pipeline, id);
    const std::vector<Stage>& siblings = childrenOf(pipeline, place.parent);
    for (std::size_t index = place.index; index-- > 0;)
        if (findStage(other, siblings[index].id) &&
            placeOf(other, siblings[index].id).parent == place.parent &&
            placeOf(other, siblings[index].id).index > placeOf(other, id).index)
            return {place.parent, siblings[index].id};
    return {place.parent, {}};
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
    changeWeights(findStage(pipeline, place.parent), [&](Value::List& weights) {
        weights.insert(weights.begin() + index, weights.empty() ? Value(1) : Value(weights.back()));
    });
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
    changeWeights(findStage(pipeline, place.parent), [&](Value::List& weights) {
        weights.erase(weights.begin() + static_cast<std::ptrdiff_t>(place.index));
    });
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

void replaceStage(Pipeline& pipeline, std::string_view id, Stage stage) {
    const Place place = placeOf(pipeline, id);
    Stage& old = childrenOf(pipeline, place.parent)[place.index];
    old.type = std::move(stage.type);
    old.args = std::move(stage.args);
    if (old.stages.empty())
        old.stages = std::move(stage.stages);
    assignMissingIds(pipeline);
    requireWithinLimits(pipeline);
}

void removeDisabled(std::vector<Stage>& stages) {
    std::erase_if(stages, [](const Stage& stage) { return !stage.enabled; });
    for (Stage& stage : stages) {
        changeWeights(&stage, [&](Value::List& weights) {
            for (std::size_t place = weights.size(); place-- > 0;)
                if (!stage.stages[place].enabled)
                    weights.erase(weights.begin() + static_cast<std::ptrdiff_t>(place));
        });
        removeDisabled(stage.stages);
    }
}

std::vector<std::string> changesBetween(Pipeline before, Pipeline after) {
    removeDisabled(before.stages);
    removeDisabled(after.stages);
    std::vector<std::string> changes;
    describeArguments({.args = before.input}, {.id = "input", .args = after.input}, changes);
    forEachStage(before.stages, [&](const Stage& stage) {
        if (!findStage(after, stage.id))
            changes.push_back(stage.id + ": removed");
    });
    forEachStage(after.stages, [&](const Stage& stage) {
        const Stage* old = findStage(before, stage.id);
        if (!old || old->type != stage.type) {
            changes.push_back(
                fmt("{}: {} {}", stage.id, old ? "now" : "added,", shortName(stage.type)));
            return;
        }
        describeArguments(*old, stage, changes);
        const auto [parent, overtaken] = surroundingsOf(after, stage.id, before);
        if (parent != placeOf(before, stage.id).parent)
            changes.push_back(fmt("{}: moved {}", stage.id,
                                  parent.empty() ? "to the top level" : "into " + parent));
        else if (!overtaken.empty())
            changes.push_back(fmt("{}: now after {}", stage.id, overtaken));
    });
    return changes;
}

bool holdsStages(const Stage& stage) {
    const Transform* transform = findTransform(stage.type);
    return transform ? transform->schema.isContainer : !stage.stages.empty();
}

} // namespace auglens
