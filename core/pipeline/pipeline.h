#pragma once

#include "core/support/value.h"

#include <functional>

namespace auglens {

inline constexpr int maxStages = 1000;
inline constexpr int maxStageDepth = 20;

struct Stage {
    /// "albumentations.Affine". It need not be in the catalogue.
    std::string type;
    /// Unique in its pipeline. It keys the draws, so it never changes.
    std::string id;
    /// Only the arguments that were given, as they were given.
    Value args = Value::Map();
    Value pin = Value::Map();
    bool enabled = true;
    /// Rules that are silenced for this stage and those inside it.
    std::vector<std::string> allow;
    std::vector<Stage> stages;
    /// Where it stands in the file that it was read from; 0 if unknown. Not compared.
    int line = 0;

    bool operator==(const Stage& other) const;
};

struct Pipeline {
    std::int64_t seed = 0;
    /// What the training loader yields; see inputSchema().
    Value input = Value::Map();
    std::vector<Stage> stages;

    bool operator==(const Pipeline&) const = default;
};

/// The two halves of a type. The library is empty if the type has no prefix.
std::string_view libraryOf(std::string_view type);
std::string_view shortName(std::string_view type);

/// Visits parents before their children.
void forEachStage(const std::vector<Stage>& stages, const std::function<void(const Stage&)>& visit);
void forEachStage(std::vector<Stage>& stages, const std::function<void(Stage&)>& visit);

/// The stage and its containers, outermost first; empty if there is no such stage.
std::vector<const Stage*> pathTo(const Pipeline& pipeline, std::string_view id);
const Stage* findStage(const Pipeline& pipeline, std::string_view id);
Stage* findStage(Pipeline& pipeline, std::string_view id);

/// Names each stage that has no id after its type, so that adding a stage of another type to a
/// file rerolls nothing.
void assignMissingIds(Pipeline& pipeline);
/// Throws Error past maxStages or maxStageDepth.
void requireWithinLimits(const Pipeline& pipeline);

} // namespace auglens
