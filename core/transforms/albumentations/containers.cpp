#include "core/support/text.h"
#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"
#include "core/transforms/albumentations/labels.h"

#include <algorithm>
#include <cmath>

namespace auglens::albumentations {
namespace {

std::string namesFault(const Value& value) {
    if (value.isList() && std::ranges::all_of(value.list(), &Value::isText))
        return {};
    return fmt("must be a list of names, not {}", brief(value));
}

std::string targetsFault(const Value& value) {
    const auto isText = [](const auto& entry) { return entry.second.isText(); };
    if (value.isMap() && std::ranges::all_of(value.map(), isText))
        return {};
    return fmt("must map names to kinds, such as {{depth: mask}}, not {}", brief(value));
}

Param format(const std::vector<std::string>& formats) {
    Param param = oneOfTexts("format", formats, "How training writes the coordinates.");
    param.required = true;
    return param;
}

Param labelFields() {
    return {.name = "label_fields",
            .kind = Kind::Data,
            .nullable = true,
            .fault = namesFault,
            .help = "The lists that are filtered along with the labels, such as [labels]."};
}

Param threshold(std::string name, double most, std::string unit, std::string help) {
    return {.name = std::move(name),
            .initial = 0.0,
            .slider = {0, most},
            .unit = std::move(unit),
            .help = std::move(help)};
}

Param checkEach() {
    return flag("check_each_transform", true, "Filters after every stage, not only at the end.");
}

Param boxParams() {
    return {
        .name = "bbox_params",
        .kind = Kind::Record,
        .nullable = true,
        .whenSet = Value::Map{{"format", "pascal_voc"}, {"label_fields", Value::List{"labels"}}},
        .fields = {format({"pascal_voc", "coco", "yolo", "albumentations"}),
                   labelFields(),
                   threshold("min_area", 1024, "px²", "Drops boxes with a smaller area."),
                   threshold("min_visibility", 1, "",
                             "Drops boxes with a smaller share of their area in the image."),
                   threshold("min_width", 64, "px", "Drops narrower boxes."),
                   threshold("min_height", 64, "px", "Drops lower boxes."),
                   checkEach(),
                   flag("clip", false, "Clips the incoming boxes to the image."),
                   flag("filter_invalid_bboxes", false,
                        "Drops incoming boxes that have no area, instead of raising."),
                   {.name = "max_accept_ratio",
                    .nullable = true,
                    .limits = {1, unbounded},
                    .slider = {1, 20},
                    .whenSet = 10.0,
                    .help = "Drops boxes whose long side is more than this times the short one."}},
        .help = "How boxes are written and filtered."};
}

Param keypointParams() {
    return {.name = "keypoint_params",
            .kind = Kind::Record,
            .nullable = true,
            .whenSet = Value::Map{{"format", "xy"}},
            .fields = {format({"xy", "yx", "xya", "xys", "xyas", "xysa", "xyz"}), labelFields(),
                       flag("remove_invisible", true, "Removes keypoints that leave the image."),
                       flag("angle_in_degrees", true, "Whether angles are in degrees."),
                       checkEach()},
            .help = "How keypoints are written and filtered."};
}

Param sharedMaskInterpolation() {
    Param param = maskInterpolation(Resampler::Resize);
    param.initial = Value();
    param.choices.insert(param.choices.begin(), {Value(), "each stage's own"});
    param.help = "Overrides how every stage inside resamples masks.";
    return param;
}

void planCompose(StageContext& stage) {
    Scope inner = stage.scope;
    for (const auto& [name, kind] : stage.args["additional_targets"].map()) {
        if (kind.text() == "image" && !std::ranges::contains(inner.moreImages, name))
            inner.moreImages.push_back(name);
        if (kind.text() == "mask" && !std::ranges::contains(inner.masks, name))
            inner.masks.push_back(name);
    }
    std::erase(inner.moreImages, inner.image);
    for (const std::string& name : inner.moreImages)
        std::erase(inner.masks, name);
    if (!inner.maskInterpolation && !stage.args["mask_interpolation"].isNull())
        inner.maskInterpolation = stage.args.as<op::Interpolation>("mask_interpolation");
    // Only the outermost Compose converts and checks the labels.
    const bool setsRules = inner.labelsFollow && !inner.rules.boxes && !inner.rules.keypoints;
    if (setsRules) {
        inner.rules = labelRulesOf(stage);
        admitLabels(stage, inner.rules);
    }
    stage.runChildren(inner);
    if (setsRules)
        stage.filterLabels(inner.rules);
}

std::vector<Problem> reviewCompose(const Args& args) {
    if (args["seed"].isNull())
        return {};
    return {
        {Severity::Warning, "shared-seed",
         "With “seed”, Albumentations 2.0.8 gives every stage the same random stream, so stages "
         "with equal p tend to fire together. The preview draws them independently."}};
}

Transform compose() {
    return {
        {.type = "albumentations.Compose",
         .family = "Containers",
         .summary = "Runs its stages in order, and says how labels are written and filtered.",
         .params = {boxParams(),
                    keypointParams(),
                    {.name = "additional_targets",
                     .kind = Kind::Data,
                     .nullable = true,
                     .fault = targetsFault,
                     .help = "Further items and the kind that each is treated as, such as "
                             "{depth: mask}."},
                    flag("is_check_shapes", true, "Raises if images and masks differ in size."),
                    flag("strict", false, "Raises on unknown arguments and items."),
                    sharedMaskInterpolation(),
                    {.name = "seed",
                     .nullable = true,
                     .whole = true,
                     .limits = {0, unbounded},
                     .slider = {0, 1000},
                     .whenSet = 0,
                     .help = "The library's own seed. The preview uses the pipeline's."},
                    flag("save_applied_params", false, "Returns what was drawn with the result."),
                    probability(1)},
         .touches = allTargets(),
         .isContainer = true},
        planCompose,
        reviewCompose};
}

Transform oneOf() {
    return {.schema = {.type = "albumentations.OneOf",
                       .family = "Containers",
                       .summary = "Runs one of its stages; their probabilities are weights.",
                       .params = {probability(0.5)},
                       .draws = {"choice"},
                       .needs = {},
                       .touches = allTargets(),
                       .isContainer = true,
                       .forcesChoice = true},
            .plan = [](StageContext& stage) { stage.runOneChild(); },
            .shareOut = normaliseWeights};
}

Schema container(std::string name, std::string summary, std::vector<Param> params) {
    return {.type = "albumentations." + std::move(name),
            .family = "Containers",
            .summary = std::move(summary),
            .params = std::move(params),
            .needs = {},
            .touches = allTargets(),
            .isContainer = true};
}

Transform oneOrOther() {
    Param p = probability(0.5);
    p.draws = {"choice"};
    p.help = "The probability of the first stage; otherwise the last one runs.";
    Schema schema = container("OneOrOther", "Runs its first stage or its last.", {p});
    schema.gating = Schema::Gating::Never;
    schema.forcesChoice = true;
    return {.schema = schema,
            .plan = [](StageContext& stage) { stage.runOneChild(); },
            .shareOut =
                [](const Args& args, std::vector<double>& shares) {
                    std::ranges::fill(shares, 0);
                    if (!shares.empty()) {
                        shares.front() += args.number("p");
                        shares.back() += 1 - args.number("p");
                    }
                }};
}

std::vector<int> drawPicks(StageContext& stage) {
    constexpr int mostPicks = 100;
    const int count = static_cast<int>(stage.childCount());
    const int wanted = stage.args.whole("n");
    if (!stage.args.flag("replace") || count == 0)
        return stage.draws.sample("picked", count, std::min(count, wanted));
    if (wanted > mostPicks)
        throw std::length_error(fmt("“n” is past the limit of {}", mostPicks));
    std::vector<int> picked;
    for (int pick = 1; pick <= wanted; ++pick)
        picked.push_back(
            std::clamp(stage.draws.integer(fmt("pick_{}", pick), 0, count - 1), 0, count - 1));
    return picked;
}

template <bool keepsOrder>
Transform someOf(std::string name, std::string summary) {
    Schema schema =
        container(std::move(name), std::move(summary),
                  {{.name = "n",
                    .initial = 1,
                    .whole = true,
                    .limits = {0, unbounded},
                    .slider = {1, 8},
                    .help = "How many are picked; each then runs by its own probability."},
                   flag("replace", false, "Lets a stage be picked again."),
                   probability(1)});
    schema.draws = {"picked", "pick_1", "pick_2", "pick_3", "pick_4"};
    schema.gating = Schema::Gating::EvenIfChosen;
    return {.schema = schema,
            .plan =
                [](StageContext& stage) {
                    std::vector<int> picked = drawPicks(stage);
                    if (keepsOrder)
                        std::ranges::sort(picked);
                    stage.runChildrenAt(std::move(picked));
                },
            .shareOut =
                [](const Args& args, std::vector<double>& shares) {
                    const double picks = args.number("n");
                    const auto count = static_cast<double>(shares.size());
                    for (double& share : shares)
                        share = args.flag("replace") ? 1 - std::pow(1 - share / count, picks)
                                                     : share * std::min(1.0, picks / count);
                }};
}

} // namespace

std::vector<Transform> containers() {
    return {
        compose(),
        oneOf(),
        oneOrOther(),
        {container("Sequential", "Runs its stages in order, as a group.", {probability(0.5)}),
         [](StageContext& stage) { stage.runChildren(stage.scope); }},
        someOf<true>("SomeOf", "Picks some of its stages, and runs them in their order."),
        someOf<false>("RandomOrder", "Picks some of its stages, and runs them in a random order."),
        pixelTransform("Containers", "NoOp",
                       "Does nothing; in a OneOf, it is the choice of no change.",
                       {probability(0.5)}, [](StageContext&) {})};
}

} // namespace auglens::albumentations
