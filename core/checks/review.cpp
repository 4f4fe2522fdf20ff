#include "core/checks/review.h"

#include "core/checks/fixes.h"
#include "core/checks/flow.h"
#include "core/checks/inspection.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace auglens {
namespace {

/// Each takes several checks of its own, and the first ones matter most.
constexpr std::size_t mostFixesSought = 12;
constexpr int mostEpochsTried = 100;
constexpr std::size_t mostSizesTried = 20'000;

bool meets(const std::vector<Problem>& problems, const Problem& wanted) {
    return std::ranges::any_of(problems, [&](const Problem& each) {
        return each.rule == wanted.rule && each.stage == wanted.stage;
    });
}

std::optional<std::int64_t> epochShowing(const Planner& planner, const Problem& problem,
                                         const CheckInput& input, const std::stop_token& stop) {
    for (int epoch = 0; epoch < mostEpochsTried && !stop.stop_requested(); ++epoch)
        if (meets(inspect(planner, planner.plan(input.sample, input.name, {.epoch = epoch}), input),
                  problem))
            return epoch;
    return std::nullopt;
}

/// Tries each size once, from the smallest up, with the ranges at their ends.
void listFilesBySize(const Planner& planner, Problem& problem, const CheckInput& like,
                     const Dataset& dataset, const std::vector<Scanned>& scanned,
                     const std::stop_token& stop) {
    std::map<std::array<int, 3>, std::vector<std::size_t>> bySize;
    for (std::size_t index = 0; index < scanned.size(); ++index) {
        if (const std::optional<ImageInfo>& info = scanned[index].info) {
            const bool isTurned = scanned[index].orientation >= 5 && !planner.input().applyExif;
            bySize[{std::min(info->width, info->height), isTurned ? info->height : info->width,
                    isTurned ? info->width : info->height}]
                .push_back(index);
        }
    }
    std::vector<std::size_t> found;
    for (std::size_t tried = 0; const auto& [size, entries] : bySize) {
        if (stop.stop_requested() || ++tried > mostSizesTried)
            break;
        Raster picture = *like.sample.get<Raster>(item::image);
        std::tie(picture.info.width, picture.info.height) = std::tie(size[1], size[2]);
        CheckInput bare;
        bare.sample.set(item::image, picture);
        const auto isMetAt = [&](const Sweep& sweep) {
            return meets(inspect(planner,
                                 planner.plan(bare.sample, "",
                                              {.hold = Hold{problem.stage}, .sweep = sweep}),
                                 bare),
                         problem);
        };
        if (std::ranges::any_of(
                std::array{Sweep{true, End::Low}, Sweep{true, End::High}, Sweep{false, End::Low}},
                isMetAt))
            found.append_range(entries);
    }
    std::ranges::sort(found);
    for (const std::size_t index : found)
        problem.files.push_back(dataset.entries[index].name);
    if (found.size() > 1)
        problem.message += fmt(" {} can be too small here.", counted(found.size(), "image"));
}

/// What a pipeline hands to the model; unset if that is not certain.
std::optional<ImageInfo> outputOf(const Planner& planner) {
    const Plan plan =
        planner.plan(imaginedInputs(planner.input()).back().sample, "", {.sweep = Sweep{false}});
    const bool isCertain =
        !plan.stop() && !std::ranges::contains(plan.steps, Outcome::NotPreviewed, &Step::outcome);
    return isCertain ? std::optional(plan.end->image) : std::nullopt;
}

std::optional<Problem> compareWith(const Planner& planner, Validation validation) {
    const auto isPreprocessor = [](const ResolvedStage& each) {
        return each.enabled && each.transform && each.transform->schema.isPreprocessor;
    };
    std::string last;
    for (const ResolvedStage& each : planner.stages()) {
        if (each.enabled && each.transform && each.transform->schema.param("mean") &&
            each.transform->schema.family == "Tensor")
            last = each.stage->id;
        for (Stage& other : validation.pipeline.stages) // the model has one for both
            if (isPreprocessor(each) && other.type == each.stage->type)
                other.args = each.stage->args;
    }
    if (validation.pipeline.input.map().empty()) // the same loader serves both
        validation.pipeline.input = planner.pipeline().input;
    const std::optional<ImageInfo> ours = outputOf(planner);
    const std::optional<ImageInfo> theirs = outputOf(Planner(std::move(validation.pipeline)));
    if (!ours || !theirs)
        return std::nullopt;
    if (ours->channels == 3 && theirs->channels == 3 && ours->order != theirs->order)
        return Problem{Severity::Error, "validation-mismatch",
                       fmt("Training gives {} and “{}” gives {}, so the model is validated with "
                           "red and blue swapped.",
                           ours->order == ColorOrder::Rgb ? "RGB" : "BGR", validation.name,
                           ours->order == ColorOrder::Rgb ? "BGR" : "RGB"),
                       last};
    for (int c = 0; c < std::min(ours->channels, theirs->channels); ++c) {
        const double allowed = 0.01 * std::abs(ours->white[c] - ours->black[c]);
        // A pipeline that ends in whole numbers may be scaled later, out of our sight.
        if (std::abs(ours->black[c] - theirs->black[c]) > allowed ||
            std::abs(ours->white[c] - theirs->white[c]) > allowed)
            return Problem{isFloat(ours->dtype) && isFloat(theirs->dtype) ? Severity::Error
                                                                          : Severity::Warning,
                           "validation-mismatch",
                           fmt("Channel {} runs from {:.4g} to {:.4g} in training, but from {:.4g} "
                               "to {:.4g} in “{}”, so the model is validated on values that it "
                               "never saw. Normalise both alike.",
                               c, ours->black[c], ours->white[c], theirs->black[c],
                               theirs->white[c], validation.name),
                           last};
    }
    return std::nullopt;
}

} // namespace

std::vector<Problem> reviewPipeline(const Planner& planner, const Evidence& evidence,
                                    const std::stop_token& stop) {
    std::vector<Problem> problems = checkPipeline(planner, evidence.inputs, stop);
    for (Problem& problem : std::span(problems).first(std::min(problems.size(), mostFixesSought))) {
        const auto shown = std::ranges::find(evidence.inputs, problem.item, &CheckInput::name);
        const bool isShown = shown != evidence.inputs.end();
        if (!problem.fix)
            problem.fix = findFix(planner, problem,
                                  isShown ? std::span(shown, 1) : std::span(evidence.inputs), stop);
        if (isShown)
            problem.epoch = epochShowing(planner, problem, *shown, stop);
        if (isShown && evidence.scanned &&
            (problem.rule == "crop-too-large" || problem.rule == "padded-crop"))
            listFilesBySize(planner, problem, *shown, *evidence.dataset, *evidence.scanned, stop);
    }
    if (const std::optional<Problem> problem =
            evidence.validation ? compareWith(planner, *evidence.validation) : std::nullopt;
        problem && !isAllowed(planner.pipeline(), *problem))
        problems.insert(
            std::ranges::upper_bound(problems, problem->severity, {}, &Problem::severity),
            *problem);
    return problems;
}

} // namespace auglens
