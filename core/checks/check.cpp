#include "core/checks/check.h"

#include "core/checks/flow.h"
#include "core/checks/intentions.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"

#include <algorithm>
#include <unordered_map>

namespace auglens {
namespace {

void checkPins(const ResolvedStage& resolved, std::vector<Problem>& problems) {
    const std::vector<std::string> known = resolved.transform->schema.pinnable();
    for (const std::string& name : resolved.stage->pin.keys())
        if (!std::ranges::contains(known, name))
            problems.push_back(
                {Severity::Warning, "unknown-pin",
                 fmt("There is no draw “{}” to pin.{}", name, suggestion(name, known)),
                 resolved.stage->id});
}

void checkWrapped(const Stage& wrapper, std::vector<Problem>& problems) {
    forEachStage(wrapper.stages, [&](const Stage& inner) {
        if (inner.enabled && findTransform(inner.type) && libraryOf(inner.type) != "albumentations")
            problems.push_back(
                {Severity::Error, "misplaced-stage",
                 fmt("{} can hold only Albumentations stages. Move this one out of it.",
                     shortName(wrapper.type)),
                 inner.id});
    });
}

} // namespace

std::vector<Problem> checkPipeline(const Planner& planner, std::span<const CheckInput> inputs,
                                   const std::stop_token& stop) {
    std::vector<Problem> problems;
    std::unordered_map<std::string_view, std::size_t> positions;
    for (const ResolvedStage& resolved : planner.stages()) {
        positions.emplace(resolved.stage->id, positions.size());
        if (!resolved.enabled)
            continue;
        problems.append_range(resolved.problems);
        if (resolved.transform)
            checkPins(resolved, problems);
        if (resolved.transform && !resolved.transform->schema.holds.empty())
            checkWrapped(*resolved.stage, problems);
    }
    for (const Value& line : planner.pipeline().input["not_previewed"].list())
        problems.push_back(line.text() == unusedPipelineLine
                               ? Problem{Severity::Warning, "unused-pipeline", line.text()}
                               : Problem{Severity::Note, "not-previewed", line.text()});
    problems.append_range(checkIntentions(planner));
    problems.append_range(checkFlow(planner, inputs, stop));

    std::erase_if(problems,
                  [&](const Problem& problem) { return isAllowed(planner.pipeline(), problem); });
    std::ranges::stable_sort(problems, {}, [&](const Problem& problem) {
        const auto found = positions.find(problem.stage);
        return std::pair(problem.severity,
                         found == positions.end() ? positions.size() : found->second);
    });
    return problems;
}

void requireRunnable(const Planner& planner, const std::vector<Problem>& problems) {
    for (const ResolvedStage& each : planner.stages()) {
        if (each.enabled && !each.transform)
            throw Error(fmt("{}: “{}” is not in the catalogue, so AugLens cannot run it. Disable "
                            "it, or export the pipeline to its own library.",
                            each.stage->id, each.stage->type));
        if (each.enabled && !each.refusal.empty())
            throw Error(fmt("{}: {}", each.stage->id, each.refusal));
    }
    if (const auto found = std::ranges::find(problems, "not-reproduced", &Problem::rule);
        found != problems.end())
        throw Error(fmt("{}: AugLens cannot run it. {}", found->stage, found->message));
}

std::optional<Problem> failureIn(const Planner& planner, const Plan& plan) {
    // The preview goes on after these, to show the label at fault.
    for (const Problem& problem : plan.problems)
        if (problem.severity == Severity::Error && problem.rule.starts_with("invalid-") &&
            !isAllowed(planner.pipeline(), problem))
            return problem;
    if (const Step* stop = plan.stop(); stop && stop->outcome == Outcome::Failed)
        return Problem{Severity::Error, "cannot-run", stop->reason, stop->id};
    return std::nullopt;
}

void requireComplete(const Planner& planner, const Plan& plan) {
    if (const std::optional<Problem> failure = failureIn(planner, plan))
        throw Error(fmt("{}: {}", failure->stage, failure->message));
    if (const auto step = std::ranges::find(plan.steps, Outcome::NotPreviewed, &Step::outcome);
        step != plan.steps.end())
        throw Error(fmt("{}: AugLens cannot run it on this input. {}", step->id, step->reason));
}

bool isAllowed(const Pipeline& pipeline, const Problem& problem) {
    return std::ranges::any_of(pathTo(pipeline, problem.stage), [&](const Stage* stage) {
        return std::ranges::contains(stage->allow, problem.rule);
    });
}

std::size_t countOf(Severity severity, const std::vector<Problem>& problems) {
    return std::ranges::count(problems, severity, &Problem::severity);
}

} // namespace auglens
