#include "core/checks/flow.h"

#include "core/checks/habits.h"
#include "core/checks/inspection.h"
#include "core/support/parallel.h"
#include "core/support/text.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace auglens {
namespace {

/// Two given optional stages are then seen in each of their four states with a chance of 99.97%.
constexpr int mixedSweeps = 28;

/// What the plans for one input met.
struct Findings {
    /// The first of each rule at each stage.
    std::vector<Problem> problems;
    /// The shapes and dtypes at the end.
    std::set<std::string> outputs;

    bool has(const Problem& problem) const {
        return std::ranges::any_of(problems, [&](const Problem& other) {
            return other.stage == problem.stage && other.rule == problem.rule &&
                   other.severity == problem.severity;
        });
    }
};

Findings explore(const Planner& planner, const CheckInput& input, const std::stop_token& stop) {
    Findings findings;
    Habits habits(planner, input);
    std::vector<bool> reached(planner.stages().size());
    std::set<std::pair<std::vector<std::int64_t>, DType>> ends;
    const auto attempt = [&](const PlanOptions& options) {
        if (stop.stop_requested())
            return;
        const Plan plan = planner.plan(input.sample, "", options);
        // Problems of one plan are all kept, since a stage may report one rule for several items.
        const Findings before{findings.problems};
        for (const Problem& problem : inspect(planner, plan, input, before.problems))
            if (!before.has(problem))
                findings.problems.push_back(problem);
        habits.watch(plan);
        bool isCertain = !plan.stop();
        for (std::size_t i = 0; i < plan.steps.size(); ++i) {
            reached[i] = reached[i] || plan.steps[i].outcome != Outcome::Skipped;
            isCertain = isCertain && plan.steps[i].outcome != Outcome::NotPreviewed;
        }
        if (isCertain)
            ends.emplace(plan.end->image.shape(), plan.end->image.dtype);
    };

    for (const bool gates : {true, false})
        for (const End end : {End::High, End::Low})
            attempt({.seed = 0, .sweep = Sweep{gates, end}});
    for (int seed = 0; seed < mixedSweeps; ++seed)
        attempt({.seed = seed, .sweep = Sweep{}});
    for (std::size_t i = 0; i < reached.size(); ++i)
        if (!reached[i] && planner.stages()[i].chance > 0)
            attempt({.seed = 0, .hold = Hold{planner.stages()[i].stage->id}, .sweep = Sweep{true}});

    findings.problems.append_range(habits.problems());
    for (const auto& [shape, dtype] : ends)
        findings.outputs.insert(fmt("{} {}", shapeText(shape), nameOf(dtype)));
    return findings;
}

ObjectsPtr imaginedSkeleton(const std::vector<IndexPair>& pairs, const ImageInfo& info) {
    const Point middle{info.width / 2.0, info.height / 2.0};
    Object object{.box = {middle.x / 2, middle.y / 2, middle.x * 1.5, middle.y * 1.5}};
    object.keypoints.resize(std::ranges::max(pairs | std::views::join) + 1, {middle, 2});
    return std::make_shared<const Objects>(Objects{
        std::make_shared<const ClassList>(ClassList{{.name = "object", .flipPairs = pairs}}),
        {object}});
}

Problem varyingOutput(const std::set<std::string>& outputs) {
    constexpr std::size_t mostListed = 4;
    const std::vector<std::string> all(outputs.begin(), outputs.end());
    std::vector<std::string> listed;
    for (const std::size_t pick : spreadOver(all.size(), mostListed))
        listed.push_back(all[pick]);
    return {Severity::Warning, "varying-output",
            fmt("The results differ ({}{}), so training stops when it stacks them into a batch. "
                "Add a stage that always gives one size and type.",
                join(listed, "; "), all.size() > mostListed ? "; and more" : "")};
}

} // namespace

std::vector<CheckInput> imaginedInputs(const InputSpec& spec) {
    const int channels = spec.color == ColorMode::Gray ? 1 : 3;
    std::vector<ImageInfo> infos{ImageInfo::of(480, 640, channels),
                                 ImageInfo::of(4000, 3000, channels)};
    if (spec.color == ColorMode::Unchanged)
        for (const DType dtype : {DType::UInt8, DType::UInt16, DType::Float32})
            for (const int count : {1, 3})
                infos.push_back(ImageInfo::of(4000, 3000, count, dtype));
    std::vector<CheckInput> inputs;
    for (ImageInfo& info : infos) {
        info.order = spec.color == ColorMode::Bgr ? ColorOrder::Bgr : ColorOrder::Rgb;
        Sample sample;
        sample.set(item::image, Raster{.info = info});
        sample.set(item::file, Value("image.jpg"));
        if (spec.surelyPasses(Target::Mask))
            sample.set(item::mask,
                       Raster{Raster::Kind::Mask, ImageInfo::of(info.height, info.width, 1)});
        if (spec.flipPairs && !spec.flipPairs->empty())
            sample.set(item::objects, imaginedSkeleton(*spec.flipPairs, info));
        inputs.push_back({"", std::move(sample)});
    }
    return inputs;
}

std::vector<Problem> checkFlow(const Planner& planner, std::span<const CheckInput> inputs,
                               const std::stop_token& stop) {
    const bool imagined = inputs.empty();
    const std::vector<CheckInput> standIns =
        imagined ? imaginedInputs(planner.input()) : std::vector<CheckInput>();
    if (imagined)
        inputs = standIns;
    std::vector<Findings> each;
    for (const CheckInput& input : inputs)
        each.push_back(explore(planner, input, stop));

    Findings all;
    for (std::size_t i = 0; i < each.size(); ++i) {
        const Findings before{all.problems};
        for (Problem problem : each[i].problems) {
            const bool isEverywhere = std::ranges::all_of(
                each, [&](const Findings& other) { return other.has(problem); });
            if (before.has(problem) || (imagined && !isEverywhere))
                continue;
            if (!isEverywhere)
                problem.message += fmt(" Seen on {}.", inputs[i].name);
            problem.item = inputs[i].name;
            all.problems.push_back(std::move(problem));
        }
        all.outputs.insert_range(each[i].outputs);
    }

    const auto varies = [](const Findings& findings) { return findings.outputs.size() > 1; };
    const bool isPadded = std::ranges::any_of(planner.stages(), [](const ResolvedStage& stage) {
        return stage.enabled && stage.transform && stage.transform->schema.isPreprocessor;
    });
    if (!isPadded && (imagined ? std::ranges::all_of(each, varies) : varies(all)))
        all.problems.push_back(varyingOutput(imagined ? each.front().outputs : all.outputs));
    return std::move(all.problems);
}

} // namespace auglens
