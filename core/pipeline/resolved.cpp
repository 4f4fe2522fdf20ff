#include "core/pipeline/resolved.h"

#include "core/support/text.h"
#include "core/transforms/albumentations/migration.h"
#include "core/transforms/catalogue.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace auglens {
namespace {

std::string refusalIn(const std::vector<Problem>& problems) {
    for (const Problem& problem : problems)
        if (problem.severity == Severity::Error && problem.rule != "unknown-argument")
            return problem.message;
    return {};
}

void examine(ResolvedStage& resolved) {
    const Stage& stage = *resolved.stage;
    if (!resolved.transform) {
        resolved.problems.push_back(
            {Severity::Warning, "unknown-stage",
             fmt("“{}” is not in the catalogue, so it is kept but not previewed, and what follows "
                 "it may look different in training.{}",
                 stage.type, suggestion(stage.type, catalogueTypes()))});
        // 0.5 is what Albumentations gives a transform that does not say.
        const double unstated = libraryOf(stage.type) == "albumentations" ? 0.5 : 1;
        const Value& p = stage.args["p"];
        resolved.p = p.isNumber() && p.number() >= 0 && p.number() <= 1 ? p.number() : unstated;
        return;
    }

    const Schema& schema = resolved.transform->schema;
    resolved.problems = validateArgs(schema.params, stage.args);
    if (schema.keepsOtherArguments)
        std::erase_if(resolved.problems,
                      [](const Problem& each) { return each.rule == "unknown-argument"; });
    if (!schema.isContainer && !stage.stages.empty())
        resolved.problems.push_back({Severity::Error, "misplaced-stage",
                                     "This is not a container, so it cannot hold other stages."});
    if (refusalIn(resolved.problems).empty()) {
        const Args args(schema.params, stage.args);
        // A list that is no container's has the chance of each way to run.
        if (schema.param(schema.gate) && (args[schema.gate].isNumber() || !schema.isContainer))
            resolved.p = std::ranges::fold_left(args.numbers(schema.gate), 0.0, std::plus());
        if (resolved.transform->review)
            resolved.problems.append_range(resolved.transform->review(args));
    }
    resolved.refusal = refusalIn(resolved.problems);
}

Schema::Gating gatingOf(const ResolvedStage& resolved) {
    return resolved.transform ? resolved.transform->schema.gating : Schema::Gating::Usual;
}

void shareOut(ResolvedStage& container) {
    if (!container.transform || !container.transform->shareOut || !container.refusal.empty())
        return;
    container.transform->shareOut({container.transform->schema.params, container.stage->args},
                                  container.shares);
    if (std::ranges::any_of(container.shares, [](double share) { return std::isnan(share); })) {
        std::ranges::fill(container.shares, 0);
        container.refusal = "Every stage inside has p = 0, and the library divides by their sum.";
        container.problems.push_back({Severity::Error, "invalid-argument", container.refusal});
    }
}

/// A container whose `p` is a list has a weight for each place in it.
void takeListedWeights(ResolvedStage& container) {
    const Stage& stage = *container.stage;
    if (!container.transform || !container.refusal.empty() ||
        !container.transform->schema.isContainer)
        return;
    const std::string& gate = container.transform->schema.gate;
    if (!stage.args[gate].isList())
        return;
    const Value::List& weights = stage.args[gate].list();
    if (weights.size() != stage.stages.size()) {
        container.refusal = fmt("“{}” has {} for {}.", gate, counted(weights.size(), "weight"),
                                counted(stage.stages.size(), "stage"));
        container.problems.push_back({Severity::Error, "invalid-argument", container.refusal});
        return;
    }
    container.shares.clear();
    for (std::size_t place = 0; place < weights.size(); ++place)
        if (stage.stages[place].enabled)
            container.shares.push_back(weights[place].number());
}

void findWhoGetsTensors(std::vector<ResolvedStage>& all) {
    bool needsArray = false;
    for (ResolvedStage& resolved : all | std::views::reverse) {
        if (!resolved.enabled || !resolved.transform)
            continue;
        const Accepts accepts = resolved.transform->schema.accepts;
        if (accepts == Accepts::Array || accepts == Accepts::AnythingToConvert)
            needsArray = true;
        resolved.getsTensor = !needsArray && accepts == Accepts::TensorOrPillow;
    }
}

std::size_t append(const Stage& stage, int depth, bool enabled, std::vector<ResolvedStage>& all) {
    ResolvedStage resolved{.stage = &stage,
                           .transform = findTransform(stage.type),
                           .depth = depth,
                           .enabled = enabled && stage.enabled};
    examine(resolved);
    albumentations::explainVersion1(stage, resolved.problems);
    const std::size_t index = all.size();
    all.emplace_back();
    for (const Stage& child : stage.stages) {
        const std::size_t childIndex = append(child, depth + 1, resolved.enabled, all);
        if (child.enabled) {
            resolved.children.push_back(childIndex);
            const bool isWeight = resolved.transform && resolved.transform->schema.forcesChoice;
            resolved.shares.push_back(!isWeight &&
                                              gatingOf(all[childIndex]) == Schema::Gating::Never
                                          ? 1
                                          : all[childIndex].p);
        }
    }
    takeListedWeights(resolved);
    shareOut(resolved);
    resolved.end = all.size();
    for (Problem& problem : resolved.problems)
        problem.stage = stage.id;
    all[index] = std::move(resolved);
    return index;
}

} // namespace

std::vector<ResolvedStage> resolveStages(const Pipeline& pipeline) {
    std::vector<ResolvedStage> all;
    for (const Stage& stage : pipeline.stages)
        append(stage, 0, true, all);
    findWhoGetsTensors(all);
    for (ResolvedStage& resolved : all) {
        if (resolved.depth == 0 && resolved.enabled)
            resolved.chance = gatingOf(resolved) == Schema::Gating::Never ? 1 : resolved.p;
        const bool forces = resolved.transform && resolved.transform->schema.forcesChoice;
        for (std::size_t i = 0; i < resolved.children.size(); ++i) {
            ResolvedStage& child = all[resolved.children[i]];
            const bool drawsAgain = forces && gatingOf(child) == Schema::Gating::EvenIfChosen;
            child.chance = resolved.chance * resolved.shares[i] * (drawsAgain ? child.p : 1);
        }
    }
    return all;
}

} // namespace auglens
