#include "core/checks/fixes.h"

#include "core/checks/flow.h"
#include "core/checks/inspection.h"
#include "core/formats/yaml.h"
#include "core/pipeline/edits.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"

#include <algorithm>
#include <ranges>

namespace auglens {
namespace {

using Fixes = std::vector<Fix>;

Fix both(std::string title, const Fix& first, const Fix& second) {
    return {std::move(title), [=](Pipeline& pipeline) {
                first.apply(pipeline);
                second.apply(pipeline);
            }};
}

Fix titled(std::string title, Fix fix) {
    return {std::move(title), std::move(fix.apply)};
}

/// Proposes remedies for one problem. They need not work: findFix() tries them.
struct Adviser {
    const Planner& planner;
    const Problem& problem;
    std::span<const CheckInput> inputs;
    const Pipeline& pipeline = planner.pipeline();
    const std::string& id = problem.stage;
    const Stage* stage = findStage(pipeline, id);

    bool has(std::string_view argument) const {
        const Transform* transform = stage ? findTransform(stage->type) : nullptr;
        return transform && transform->schema.param(argument);
    }

    Args args() const { return {findTransform(stage->type)->schema.params, stage->args}; }

    /// Those of the arguments that the stage has.
    Fixes settings(const Value::Map& arguments) const {
        Fixes fixes;
        for (const auto& [name, value] : arguments)
            if (has(name))
                fixes.push_back(setting(id, name, value));
        return fixes;
    }

    /// In the Compose that has the record.
    Fixes inCompose(const std::string& record, const std::string& field, const Value& value) const {
        const Stage* holder = holderOf(pipeline, id, record);
        return holder ? Fixes{setting(holder->id, record + '.' + field, value)} : Fixes();
    }

    /// The stages that convert and scale, up to the problem's own.
    std::vector<std::string> tensorStages() const {
        std::vector<std::string> ids;
        for (const ResolvedStage& each :
             planner.stages() | std::views::take_while([&](const ResolvedStage& other) {
                 return other.stage != stage;
             }))
            if (each.enabled && each.transform && each.transform->schema.family == "Tensor")
                ids.push_back(each.stage->id);
        return ids;
    }

    Fixes earlier() const {
        Fixes fixes;
        for (const std::string& other : tensorStages() | std::views::reverse)
            fixes.push_back({"Move it before " + other, [id = id, other](Pipeline& edited) {
                                 moveStage(edited, id, placeOf(edited, other));
                             }});
        return fixes;
    }

    Fixes removals() const {
        Fixes fixes;
        std::vector<std::string> ids = tensorStages();
        // Of two that scale, the one that also subtracts a mean is the one to keep.
        ids.insert(has("mean") && std::ranges::none_of(
                                      ids,
                                      [&](const std::string& other) {
                                          return findStage(pipeline, other)->type == stage->type;
                                      })
                       ? ids.end()
                       : ids.begin(),
                   id);
        for (const std::string& other : ids)
            if (other == id || !shortName(findStage(pipeline, other)->type).contains("Tensor"))
                fixes.push_back(
                    {"Remove " + other, [other](Pipeline& edited) { removeStage(edited, other); }});
        return fixes;
    }

    Fix statistics(std::string title,
                   const std::function<void(std::vector<double>&)>& change) const {
        const auto changed = [&](const char* name) {
            std::vector<double> numbers = args().numbers(name);
            change(numbers);
            Value::List items;
            for (const double number : numbers)
                items.emplace_back(numberIn(fmt("{:.7g}", number)).number());
            return setting(id, name, Value::tuple(items));
        };
        return both(std::move(title), changed("mean"), changed("std"));
    }

    Fixes units() const {
        Fixes fixes = settings({{"scale", true}});
        for (const std::string& other : tensorStages())
            if (findStage(pipeline, other)->type == "torchvision.ToDtype")
                fixes.push_back(titled("Set scale in " + other, setting(other, "scale", true)));
        if (has("max_pixel_value") && std::ranges::max(args().numbers("std")) <= 1)
            for (const double white : {1.0, 255.0, 65535.0})
                fixes.push_back(setting(id, "max_pixel_value", white));
        if (has("mean") && has("std"))
            for (const double factor : {1 / 255.0, 255.0})
                fixes.push_back(
                    statistics(fmt("{} mean and std by 255", factor < 1 ? "Divide" : "Multiply"),
                               [=](std::vector<double>& numbers) {
                                   for (double& number : numbers)
                                       number *= factor;
                               }));
        return fixes;
    }

    Fixes flipWithPairs() const {
        const bool isVertical = stage->type.ends_with("VerticalFlip");
        if (!isVertical && !stage->type.ends_with("HorizontalFlip"))
            return {};
        std::vector<IndexPair> pairs = planner.input().flipPairs.value_or(std::vector<IndexPair>());
        std::size_t count = pairs.empty() ? 0 : std::ranges::max(pairs | std::views::join) + 1;
        for (const CheckInput& input : inputs)
            if (const auto* objects = input.sample.get<ObjectsPtr>(item::objects))
                for (const Object& object : (*objects)->list)
                    if (const auto& own = (*objects)->classOf(object).flipPairs;
                        !own.empty() && !object.keypoints.empty())
                        std::tie(pairs, count) = std::pair(own, object.keypoints.size());
        Value::List listed;
        for (const IndexPair& pair : pairs)
            listed.push_back(Value::listOf(pair));
        Stage flip{
            .type = "auglens.FlipWithPairs",
            .args = Value::Map{{"pairs", listed}, {"keypoint_count", count}, {"p", args()["p"]}}};
        if (isVertical)
            flip.args.set("vertical", true);
        const Fix replace{"Use FlipWithPairs",
                          [id = id, flip](Pipeline& edited) { replaceStage(edited, id, flip); }};
        const Fixes slots = inCompose("keypoint_params", "remove_invisible", false);
        return {slots.empty() ? replace : both(replace.title, replace, slots[0])};
    }

    Fixes nearestMasks() const {
        Fixes fixes;
        if (has("mask_interpolation"))
            fixes.push_back(titled("Resample masks by nearest",
                                   setting(holderOf(pipeline, id, "mask_interpolation")
                                               ? holderOf(pipeline, id, "mask_interpolation")->id
                                               : id,
                                           "mask_interpolation", 0)));
        fixes.append_range(settings({{"area_for_downscale", "image"}}));
        for (const Fix& fix : inCompose("additional_targets", "mask", "mask"))
            fixes.push_back(titled("Treat the mask as a mask", fix));
        return fixes;
    }

    Fixes ignoredPadding() const {
        const int ignored = planner.input().ignoreIndex.value_or(255);
        Fixes fixes = settings({{"fill_mask", ignored},
                                {"seg_pad_val", ignored},
                                {"seg_pad_value", ignored},
                                {"seg_ignore_label", ignored}});
        for (const auto& [name, image, mask] :
             {std::tuple("fill", "Image", "Mask"), {"pad_val", "img", "seg"}}) {
            if (!has(name) || has("fill_mask"))
                continue;
            Value fill = args()[name].isMap()
                             ? args()[name]
                             : Value::Map{{image, args()[name].isNull() ? 0 : args()[name]}};
            fill.set(mask, ignored);
            fixes.push_back(titled(fmt("Pad masks with {}", ignored), setting(id, name, fill)));
        }
        return fixes;
    }

    Fixes oneSize() const {
        int shortest = maxSide;
        int longest = 0;
        for (const CheckInput& input : inputs.empty() ? imaginedInputs(planner.input())
                                                      : std::vector(std::from_range, inputs)) {
            const ImageInfo end =
                planner.plan(input.sample, "", {.sweep = Sweep{true, End::High}}).end->image;
            shortest = std::min({shortest, end.width, end.height});
            longest = std::max({longest, end.width, end.height});
        }
        std::string last;
        for (const ResolvedStage& each : planner.stages())
            if (each.enabled && each.transform && each.transform->schema.movesPixels())
                last = each.stage->id;
        if (last.empty())
            return {};
        // Outside any container that may be skipped.
        const auto path = pathTo(pipeline, last);
        last = (*std::ranges::find_if(path, [](const Stage* each) {
                   return !each->type.ends_with(".Compose");
               }))->id;
        const std::string library(libraryOf(path.back()->type));
        const auto adding = [&](const char* name, int side, Value::Map arguments) {
            return Fix{fmt("Add {} {}×{}", name, side, side),
                       [last, added = Stage{.type = fmt("{}.{}", library, name),
                                            .args = std::move(arguments)}](Pipeline& edited) {
                           Place place = placeOf(edited, last);
                           ++place.index;
                           insertStage(edited, place, added);
                       }};
        };
        if (library == "torchvision")
            return {adding("CenterCrop", shortest, {{"size", shortest}})};
        if (library != "albumentations")
            return {};
        const bool fitsInside =
            std::ranges::any_of(planner.stages(), [](const ResolvedStage& each) {
                return each.enabled && each.stage->type.ends_with("LongestMaxSize");
            });
        const Fix resize = adding("Resize", shortest, {{"height", shortest}, {"width", shortest}});
        if (!fitsInside)
            return {resize};
        return {adding("PadIfNeeded", longest,
                       {{"min_height", longest},
                        {"min_width", longest},
                        {"fill_mask", planner.input().ignoreIndex.value_or(0)}}),
                resize};
    }

    Fixes candidates() const {
        const std::string& rule = problem.rule;
        if (rule == "varying-output")
            return oneSize();
        if (!stage || !findTransform(stage->type))
            return {};
        if (rule == "scaled-twice")
            return removals();
        if (rule == "wrong-units")
            return units();
        if (rule == "clipped-range" || rule == "wrong-storage" || rule == "wrong-layout" ||
            rule == "fill-out-of-range")
            return earlier();
        if (rule == "swapped-statistics" && has("mean")) {
            Fixes fixes =
                has("bgr_to_rgb") || has("to_rgb")
                    ? Fixes{setting(id, has("to_rgb") ? "to_rgb" : "bgr_to_rgb",
                                    !args().flag(has("to_rgb") ? "to_rgb" : "bgr_to_rgb"))}
                    : Fixes();
            fixes.push_back(statistics("Reverse mean and std", std::ranges::reverse));
            return fixes;
        }
        if (rule == "unswapped-pairs")
            return flipWithPairs();
        if (rule == "shifting-keypoints" || rule == "edge-keypoint" || rule == "invalid-keypoint")
            return inCompose("keypoint_params", "remove_invisible", false);
        if (rule == "invalid-box")
            return inCompose("bbox_params",
                             problem.message.contains("“clip”") ? "clip" : "filter_invalid_bboxes",
                             true);
        if (rule == "unfiltered-labels")
            return inCompose("bbox_params", "label_fields", Value::List{"labels"});
        if (rule == "orphaned-masks" && !planner.input().labels)
            return {
                titled("Training passes only boxes", setting({}, "labels", Value::List{"boxes"}))};
        if (rule == "invented-classes")
            return nearestMasks();
        if (rule == "class-as-padding")
            return ignoredPadding();
        if (rule == "growing-boxes")
            return settings({{"rotate_method", "ellipse"}});
        if (rule == "reflected-objects" && (has("border_mode") || has("padding_mode")))
            return {titled("Use a constant border",
                           settings({{"border_mode", 0}, {"padding_mode", "constant"}})[0])};
        return rule == "crop-too-large" ? settings({{"pad_if_needed", true}}) : Fixes();
    }

    /// These change what is loaded, so the inputs at hand cannot try them.
    std::optional<Fix> ofTheLoader() const {
        const bool loadsItself =
            std::ranges::any_of(planner.stages(), [](const ResolvedStage& each) {
                return shortName(each.stage->type).starts_with("LoadImage");
            });
        if (loadsItself)
            return std::nullopt;
        const ColorMode color = planner.input().color;
        if (problem.rule == "turned-labels")
            return setting({}, "exif", planner.input().applyExif ? "ignore" : "apply");
        if (problem.rule == "unstated-exif")
            return titled("My loader applies it", setting({}, "exif", "apply"));
        if ((problem.rule == "bgr-as-rgb" || problem.rule == "swapped-statistics") &&
            color == ColorMode::Bgr)
            return titled("Load as RGB", setting({}, "color", "rgb"));
        if ((problem.rule == "clipped-range" && tensorStages().empty() &&
             color == ColorMode::Unchanged) ||
            (problem.rule == "wrong-channels" && color != ColorMode::Rgb &&
             color != ColorMode::Bgr))
            return titled("Load as 8-bit RGB", setting({}, "color", "rgb"));
        return std::nullopt;
    }
};

} // namespace

Fix setting(const std::string& stage, const std::string& argument, const Value& value) {
    const std::size_t dot = argument.find('.');
    const std::string field = argument.substr(dot + 1);
    return {fmt("Set {} to {}", field, value.isText() ? value.text() : toYamlLine(value)),
            [=](Pipeline& pipeline) {
                Stage* found = findStage(pipeline, stage);
                if (!found && !stage.empty())
                    throw Error(fmt("there is no stage “{}”", stage));
                Value& args = found ? found->args : pipeline.input;
                const std::string outer = argument.substr(0, dot);
                Value record = args[outer];
                if (dot != std::string::npos)
                    record.set(field, value);
                args.set(outer, dot == std::string::npos ? value : record);
            }};
}

std::optional<Fix> findFix(const Planner& planner, const Problem& problem,
                           std::span<const CheckInput> inputs, const std::stop_token& stop) {
    const Adviser adviser{planner, problem, inputs};
    if (std::optional<Fix> fix = adviser.ofTheLoader())
        return fix;
    const Fixes candidates = adviser.candidates();
    const std::vector<Problem> before =
        candidates.empty() ? std::vector<Problem>() : checkPipeline(planner, inputs, stop);
    const auto speaksAgainst = [&](const Problem& other) {
        const auto isSame = [&](const Problem& each) {
            return each.rule == other.rule && each.stage == other.stage;
        };
        return isSame(problem) ||
               (other.severity == Severity::Error && std::ranges::none_of(before, isSame));
    };
    for (const Fix& fix : candidates) {
        Pipeline edited = planner.pipeline();
        try {
            fix.apply(edited);
        } catch (const Error&) {
            continue;
        }
        if (std::ranges::none_of(checkPipeline(Planner(std::move(edited)), inputs, stop),
                                 speaksAgainst))
            return fix;
    }
    return std::nullopt;
}

} // namespace auglens
