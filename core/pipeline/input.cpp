#include "core/pipeline/input.h"

#include "core/pipeline/args.h"
#include "core/support/text.h"

#include <algorithm>
#include <array>

namespace auglens {
namespace {

std::optional<Target> labelNamed(const Value& name) {
    for (const Target target : {Target::Mask, Target::Boxes, Target::Keypoints})
        if (name.text() == nameOf(target))
            return target;
    return name.text() == "mask" ? std::optional(Target::Mask) : std::nullopt;
}

std::string labelsFault(const Value& value) {
    const auto isLabel = [](const Value& name) { return labelNamed(name).has_value(); };
    if (value.isList() && std::ranges::all_of(value.list(), isLabel))
        return {};
    return fmt("must be a list out of boxes, masks and keypoints, not {}", brief(value));
}

Param oldPoseSize(const std::string& name, const Value& initial) {
    return {.name = name,
            .kind = Param::Kind::Numbers,
            .nullable = true,
            .whole = true,
            .limits = {1, 1e5},
            .slider = {1, 1024},
            .whenSet = initial,
            .lengths = {1, 2},
            .help = fmt("For mmpose 0.x: [width, height] as in its data_cfg; by default {}.",
                        brief(initial))};
}

} // namespace

std::string pairsFault(const Value& value) {
    const auto isIndex = [](const Value& index) {
        return index.isWhole() && index.number() >= 0 && index.number() < 1e6;
    };
    const auto isPair = [&](const Value& pair) {
        return pair.list().size() == 2 && std::ranges::all_of(pair.list(), isIndex);
    };
    if (value.isList() && std::ranges::all_of(value.list(), isPair))
        return {};
    return fmt("must be pairs of keypoint numbers, such as [[1, 2], [3, 4]], not {}", brief(value));
}

std::vector<IndexPair> pairsIn(const Value& value) {
    std::vector<IndexPair> pairs;
    for (const Value& pair : value.list())
        pairs.push_back({static_cast<int>(pair.list()[0].integer()),
                         static_cast<int>(pair.list()[1].integer())});
    return pairs;
}

const Schema& inputSchema() {
    using Kind = Param::Kind;
    static const Schema schema{
        .type = "Input",
        .summary = "What the training loader yields.",
        .params = {
            {.name = "color",
             .kind = Kind::Choice,
             .initial = "rgb",
             .choices = {{"rgb", "RGB, 8 bits"},
                         {"bgr", "BGR, 8 bits"},
                         {"gray", "Grey, 8 bits"},
                         {"unchanged", "As stored"}},
             .help = "The channels that the loader gives. Only “unchanged” keeps grey, alpha, "
                     "16-bit and float files as they are."},
            {.name = "exif",
             .kind = Kind::Choice,
             .initial = "apply",
             .choices = {{"apply", "Turn upright"}, {"ignore", "Ignore"}},
             .help = "Whether the loader follows a file's EXIF orientation. cv2.imread does; "
                     "Pillow does not."},
            {.name = "labels",
             .kind = Kind::Data,
             .nullable = true,
             .fault = labelsFault,
             .help = "The labels that training passes, such as [boxes, masks, keypoints]. By "
                     "default, all that the data set has."},
            {.name = "flip_pairs",
             .kind = Kind::Data,
             .nullable = true,
             .fault = pairsFault,
             .help = "Left and right keypoints, counted from 0, such as [[1, 2], [3, 4]]. By "
                     "default, the data set's."},
            {.name = "ignore_index",
             .initial = 255,
             .nullable = true,
             .whole = true,
             .slider = {0, 255},
             .whenSet = 255,
             .help = "The value in class masks that the loss passes over."},
            oldPoseSize("image_size", pairOf(192, 256)),
            oldPoseSize("heatmap_size", pairOf(48, 64)),
            {.name = "not_previewed",
             .kind = Kind::Data,
             .nullable = true,
             .help = "A list of what else changes the samples in training, such as hooks; Problems "
                     "shows it."},
        }};
    return schema;
}

InputSpec InputSpec::from(const Value& input) {
    const Args args(inputSchema().params, input);
    const std::vector<Choice>& colors = inputSchema().param("color")->choices;
    InputSpec spec;
    spec.color = static_cast<ColorMode>(std::ranges::find(colors, args["color"], &Choice::value) -
                                        colors.begin());
    spec.applyExif = args.text("exif") == "apply";
    if (!args["labels"].isNull()) {
        spec.labels.emplace();
        for (const Value& name : args["labels"].list())
            if (const std::optional<Target> target = labelNamed(name))
                spec.labels->push_back(*target);
    }
    if (!args["flip_pairs"].isNull())
        spec.flipPairs = pairsIn(args["flip_pairs"]);
    spec.ignoreIndex =
        args["ignore_index"].isNull() ? std::nullopt : std::optional(args.whole("ignore_index"));
    for (const auto& [name, size] :
         {std::pair("image_size", &spec.imageSize), std::pair("heatmap_size", &spec.heatmapSize)})
        if (const std::vector<double> sides = args.numbers(name); !sides.empty())
            *size = {static_cast<int>(sides.front()), static_cast<int>(sides.back())};
    return spec;
}

} // namespace auglens
