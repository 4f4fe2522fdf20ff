// mmpose 1.x.

#include "core/transforms/openmmlab/common.h"
#include "core/transforms/openmmlab/families.h"
#include "core/transforms/openmmlab/person.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace auglens::openmmlab {
namespace {

constexpr const char* family = "Pose";

Window requireWindow(const StageContext& stage) {
    const std::optional<Window> window = windowOf(stage);
    if (!window)
        stage.fail(
            "missing-item",
            "This stage needs “bbox_center” and “bbox_scale”. Put GetBBoxCenterScale before it.");
    return *window;
}

void planCenterScale(StageContext& stage) {
    const std::optional<Window> window = windowOf(stage);
    setWindow(stage, (window ? *window : choosePerson(stage)).times(stage.args.number("padding")));
}

void planHalfBody(StageContext& stage) {
    requireWindow(stage);
    const auto [upper, lower] = bodyHalves(stage);
    if (std::ssize(upper) + std::ssize(lower) < stage.args.whole("min_total_keypoints") ||
        !stage.draws.isMade("upper", stage.draws.quantile("upper?") <= stage.args.number("prob")))
        return;
    const bool prefersUpper =
        stage.draws.chance("upper", stage.args.number("upper_prioritized_prob"));
    const bool hasUpper = std::ssize(upper) >= std::max(1, stage.args.whole("min_upper_keypoints"));
    const bool hasLower = std::ssize(lower) >= std::max(1, stage.args.whole("min_lower_keypoints"));
    if (hasUpper || hasLower)
        setWindow(stage, Window::around(hasUpper && (prefersUpper || !hasLower) ? upper : lower)
                             .times(stage.args.number("padding")));
}

/// A normal distribution cut off at one deviation, on either side.
double truncatedNormal(double quantile) {
    const double tail = std::erfc(1 / std::numbers::sqrt2) / 2;
    return std::clamp(normalQuantile(std::lerp(tail, 1 - tail, quantile)), -1.0, 1.0);
}

void planBoxTransform(StageContext& stage) {
    Window window = requireWindow(stage);
    const std::array<std::string, 4> names{"shift_x", "shift_y", "scale", "angle"};
    std::array<double, 4> amounts{};
    std::ranges::transform(names, amounts.begin(), [&](const std::string& name) {
        return truncatedNormal(stage.draws.quantile(name));
    });
    const auto isMade = [&](const std::string& name, std::string_view chance) {
        return stage.draws.isMade(name,
                                  stage.draws.quantile(name + "?") < stage.args.number(chance));
    };
    if (const double reach = stage.args.number("shift_factor"); isMade("shift_x", "shift_prob"))
        window.centre = {
            window.centre.x + window.size.x * stage.draws.number("shift_x", amounts[0] * reach),
            window.centre.y + window.size.y * stage.draws.number("shift_y", amounts[1] * reach)};
    if (const Range scales = stage.args.range("scale_factor"); isMade("scale", "scale_prob"))
        window = window.times(
            stage.draws.number("scale", std::lerp(scales.low, scales.high, (amounts[2] + 1) / 2)));
    window.degrees =
        isMade("angle", "rotate_prob")
            ? stage.draws.number("angle", amounts[3] * stage.args.number("rotate_factor"))
            : 0;
    setWindow(stage, window);
}

void planAffine(StageContext& stage) {
    const auto [width, height] = pairIn(stage.args, "input_size");
    cutOut(stage, requireWindow(stage).withRatio(1.0 * width / height), width, height,
           stage.args.flag("use_udp"));
}

std::string mappingFault(const Value& value) {
    const auto isIndex = [](const Value& each) {
        return each.isWhole() && each.number() >= 0 && each.number() < 1e6;
    };
    const auto isEntry = [&](const Value& entry) {
        const Value::List& pair = entry.list();
        return pair.size() == 2 && isIndex(pair[1]) &&
               (isIndex(pair[0]) ||
                (pair[0].list().size() == 2 && std::ranges::all_of(pair[0].list(), isIndex)));
    };
    return value.isList() && std::ranges::all_of(value.list(), isEntry)
               ? ""
               : "must be a list of pairs [from, to]";
}

void planConverter(StageContext& stage) {
    const auto count = static_cast<std::size_t>(stage.args.whole("num_keypoints"));
    if (count > 1000)
        throw std::length_error("“num_keypoints” is past the limit of 1000");
    // For each new keypoint, the two old ones that it lies between.
    std::vector<std::optional<std::array<std::size_t, 2>>> sources(count);
    for (const Value& entry : stage.args["mapping"].list()) {
        const Value& from = entry.list()[0];
        const auto to = static_cast<std::size_t>(entry.list()[1].integer());
        if (to >= count)
            stage.fail("invalid-argument", "“mapping” names a keypoint past “num_keypoints”.");
        sources[to] = {
            {static_cast<std::size_t>((from.isList() ? from.list()[0] : from).integer()),
             static_cast<std::size_t>((from.isList() ? from.list()[1] : from).integer())}};
    }
    const auto newIndexOf = [&](int old) {
        const std::array both{static_cast<std::size_t>(old), static_cast<std::size_t>(old)};
        return static_cast<int>(std::ranges::find(sources, std::optional(both)) - sources.begin());
    };
    stage.changeLabels([&](Objects& objects, History&) {
        ClassList classes = *objects.classes;
        for (ObjectClass& kind : classes) {
            std::vector<std::string> names(kind.keypointNames.empty() ? 0 : count);
            for (std::size_t index = 0; index < names.size(); ++index)
                if (sources[index] && (*sources[index])[0] < kind.keypointNames.size())
                    names[index] = kind.keypointNames[(*sources[index])[0]];
            kind.keypointNames = std::move(names);
            for (std::vector<IndexPair>* pairs : {&kind.skeleton, &kind.flipPairs}) {
                for (IndexPair& ends : *pairs)
                    ends = {newIndexOf(ends[0]), newIndexOf(ends[1])};
                std::erase_if(*pairs, [&](const IndexPair& ends) {
                    return std::cmp_equal(std::ranges::max(ends), count);
                });
            }
        }
        objects.classes = std::make_shared<const ClassList>(std::move(classes));
        for (Object& object : objects.list) {
            const std::vector<Keypoint> old = std::exchange(
                object.keypoints, std::vector<Keypoint>(object.keypoints.empty() ? 0 : count));
            for (std::size_t index = 0; index < object.keypoints.size(); ++index) {
                if (!sources[index] || std::ranges::max(*sources[index]) >= old.size())
                    continue;
                const Keypoint &a = old[(*sources[index])[0]], &b = old[(*sources[index])[1]];
                object.keypoints[index] = {{(a.at.x + b.at.x) / 2, (a.at.y + b.at.y) / 2},
                                           std::min(a.visibility, b.visibility),
                                           a.isLost || b.isLost};
            }
        }
    });
}

} // namespace

std::vector<Transform> pose() {
    Transform flip = defined(
        "mmpose.RandomFlip", family, "Mirrors the image, and swaps left and right keypoints.",
        flipParams(), [](StageContext& stage) { flipWithPairs(stage, drawFlip(stage)); }, {},
        Moves::Labels);
    flip.review = reviewFlip;
    const auto padding = [](double initial) {
        return plainNumber("padding", initial, {0, unbounded}, "The factor on the window's sides.",
                           Range{0.5, 3});
    };
    const auto chance = [](std::string name, double initial, std::string help) {
        return plainNumber(std::move(name), initial, {0, 1}, std::move(help));
    };
    Param size = required(sides("input_size", pairOf(192, 256), "[width, height] of the result."));
    size.lengths = {2};
    return {
        defined("mmpose.GetBBoxCenterScale", family,
                "Takes one person, and puts a window around their box.", {padding(1.25)},
                planCenterScale, {"person"}),
        flip,
        defined("mmpose.RandomHalfBody", family,
                "Moves the window onto the upper or the lower body.",
                {wholeNumber("min_total_keypoints", 9, {0, 17},
                             "How many keypoints a person needs for this."),
                 wholeNumber("min_upper_keypoints", 2, {0, 17}, "How many the upper body needs."),
                 wholeNumber("min_lower_keypoints", 3, {0, 17}, "How many the lower body needs."),
                 padding(1.5), chance("prob", 0.3, "The probability of it."),
                 chance("upper_prioritized_prob", 0.7,
                        "The chance of the upper body, if both will do.")},
                planHalfBody, {"upper"}),
        defined("mmpose.RandomBBoxTransform", family,
                "Shifts, scales and turns the window; TopdownAffine shows the turn.",
                {delta("shift_factor", 0.16, 0.5, {"shift_x", "shift_y"},
                       "The largest shift, as a share of the window."),
                 chance("shift_prob", 0.3, "The probability of a shift."),
                 openRange("scale_factor", pairOf(0.5, 1.5), {0.1, 3}, "scale",
                           "The factor on the window."),
                 chance("scale_prob", 1, "The probability of that."),
                 delta("rotate_factor", 80.0, 180, {"angle"}, "The largest turn, in degrees."),
                 chance("rotate_prob", 0.6, "The probability of a turn.")},
                planBoxTransform),
        defined("mmpose.TopdownAffine", family, "Cuts the window out.",
                {size, flag("use_udp", false, "Measures between pixel centres.")}, planAffine,
                windowDraws(), Moves::Labels),
        defined(
            "mmpose.KeypointConverter", family, "Renumbers the keypoints for another skeleton.",
            {required(wholeNumber("num_keypoints", 17, {1, 133}, "How many the new skeleton has.")),
             {.name = "mapping",
              .kind = Kind::Data,
              .initial = Value::List{pairOf(0, 0)},
              .required = true,
              .innerTuples = true,
              .fault = mappingFault,
              .help = "Pairs [from, to]; two sources give their middle."}},
            planConverter)};
}

} // namespace auglens::openmmlab
