#include "core/pipeline/pipeline.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

namespace auglens {
namespace {

bool descend(const std::vector<Stage>& stages, std::string_view id,
             std::vector<const Stage*>& path) {
    for (const Stage& stage : stages) {
        path.push_back(&stage);
        if (stage.id == id || descend(stage.stages, id, path))
            return true;
        path.pop_back();
    }
    return false;
}

int depthOf(const std::vector<Stage>& stages) {
    int deepest = 0;
    for (const Stage& stage : stages)
        deepest = std::max(deepest, 1 + depthOf(stage.stages));
    return deepest;
}

} // namespace

bool Stage::operator==(const Stage& other) const {
    const auto parts = [](const Stage& s) {
        return std::tie(s.type, s.id, s.args, s.pin, s.enabled, s.allow, s.stages);
    };
    return parts(*this) == parts(other);
}

std::string_view libraryOf(std::string_view type) {
    return type.contains('.') ? type.substr(0, type.find('.')) : std::string_view();
}

std::string_view shortName(std::string_view type) {
    return type.substr(type.find('.') + 1);
}

void forEachStage(const std::vector<Stage>& stages,
                  const std::function<void(const Stage&)>& visit) {
    for (const Stage& stage : stages) {
        visit(stage);
        forEachStage(stage.stages, visit);
    }
}

void forEachStage(std::vector<Stage>& stages, const std::function<void(Stage&)>& visit) {
    forEachStage(std::as_const(stages),
                 [&](const Stage& stage) { visit(const_cast<Stage&>(stage)); });
}

std::vector<const Stage*> pathTo(const Pipeline& pipeline, std::string_view id) {
    std::vector<const Stage*> path;
    descend(pipeline.stages, id, path);
    return path;
}

const Stage* findStage(const Pipeline& pipeline, std::string_view id) {
    const std::vector<const Stage*> path = pathTo(pipeline, id);
    return path.empty() ? nullptr : path.back();
}

Stage* findStage(Pipeline& pipeline, std::string_view id) {
    return const_cast<Stage*>(findStage(std::as_const(pipeline), id));
}

void assignMissingIds(Pipeline& pipeline) {
    std::unordered_set<std::string> taken;
    forEachStage(pipeline.stages, [&](const Stage& stage) { taken.insert(stage.id); });
    std::unordered_map<std::string, int> lastNumber;
    forEachStage(pipeline.stages, [&](Stage& stage) {
        if (!stage.id.empty())
            return;
        const std::string name(shortName(stage.type));
        do {
            const int number = ++lastNumber[name];
            stage.id = number == 1 ? name : fmt("{}_{}", name, number);
        } while (!taken.insert(stage.id).second);
    });
}

void requireWithinLimits(const Pipeline& pipeline) {
    int count = 0;
    forEachStage(pipeline.stages, [&](const Stage&) { ++count; });
    if (count > maxStages)
        throw Error(fmt("{} stages are past the limit of {}", count, maxStages));
    if (depthOf(pipeline.stages) > maxStageDepth)
        throw Error(fmt("stages are nested past the limit of {} levels", maxStageDepth));
}

} // namespace auglens
