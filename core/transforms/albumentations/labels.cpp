#include "core/transforms/albumentations/labels.h"

#include "core/support/text.h"

#include <algorithm>

namespace auglens::albumentations {
namespace {

std::string nameOf(const Objects& objects, const Object& object) {
    return fmt("{} {}", objects.classOf(object).name, object.id);
}

/// How far past the edge, in pixels, beyond what numpy.isclose lets through; 0 if it is inside.
double overshoot(const Box& box, double width, double height) {
    const auto past = [](double value, double length) {
        return value<-1e-8 * length ? -value : value>(1 + 1.001e-5) * length ? value - length : 0;
    };
    return std::max(
        {past(box.x1, width), past(box.x2, width), past(box.y1, height), past(box.y2, height)});
}

void admitBoxes(StageContext& compose, const LabelRules& rules) {
    const Args params = compose.args.record("bbox_params");
    const bool clips = params.flag("clip");
    const bool filters = params.flag("filter_invalid_bboxes");
    const double width = compose.image().width;
    const double height = compose.image().height;
    const ObjectsPtr objects = compose.objects();
    const auto isEmpty = [&](const Object& object) {
        const Box box = clips ? object.box.clippedTo(width, height) : object.box;
        return !object.isBoxLost && (box.width() <= 0 || box.height() <= 0);
    };
    const auto isStray = [&](const Object& object) {
        return !object.isBoxLost && overshoot(object.box, width, height) > 0;
    };

    if (const auto found = std::ranges::find_if(objects->list, isEmpty);
        found != objects->list.end() && !filters)
        compose.report(Severity::Error, "invalid-box",
                       fmt("The box of {} has no area, so Albumentations raises. Set "
                           "“filter_invalid_bboxes”, or correct the label.",
                           nameOf(*objects, *found)));
    else if (const auto stray = std::ranges::find_if(objects->list, isStray);
             stray != objects->list.end() && !filters && !clips)
        compose.report(
            Severity::Error, "invalid-box",
            fmt("The box of {} reaches {:.3g} px past the image, so Albumentations raises. "
                "Set “clip”, or correct the label.",
                nameOf(*objects, *stray), overshoot(stray->box, width, height)));
    if (clips || filters) {
        // Keypoints wait for their own turn, but still keep their object alive.
        const auto untouched =
            rules.keypoints.transform([](auto) { return LabelRules::Keypoints{false}; });
        compose.filterLabels({LabelRules::Boxes(), untouched});
    }
}

void admitKeypoints(StageContext& compose) {
    const Objects& objects = *compose.objects();
    for (const Object& object : objects.list) {
        for (const Keypoint& keypoint : object.keypoints) {
            const auto [x, y] = keypoint.at;
            if (keypoint.isPresent() &&
                !(x >= 0 && x < compose.image().width && y >= 0 && y < compose.image().height)) {
                compose.report(
                    Severity::Error, "invalid-keypoint",
                    fmt("A keypoint of {} is outside the image, at ({:g}, {:g}), so "
                        "Albumentations raises. Turn “remove_invisible” off, or correct the label.",
                        nameOf(objects, object), x, y));
                return;
            }
        }
    }
}

} // namespace

LabelRules labelRulesOf(const StageContext& compose) {
    LabelRules rules;
    if (!compose.args["bbox_params"].isNull() && compose.mayPass(Target::Boxes)) {
        const Args params = compose.args.record("bbox_params");
        rules.boxes = {params.number("min_area"),
                       params.number("min_visibility"),
                       params.number("min_width"),
                       params.number("min_height"),
                       std::nullopt,
                       params.flag("check_each_transform")};
        if (!params["max_accept_ratio"].isNull())
            rules.boxes->maxRatio = params.number("max_accept_ratio");
    }
    if (!compose.args["keypoint_params"].isNull() && compose.mayPass(Target::Keypoints)) {
        const Args params = compose.args.record("keypoint_params");
        rules.keypoints = {params.flag("remove_invisible"), params.flag("check_each_transform")};
    }
    return rules;
}

void admitLabels(StageContext& compose, const LabelRules& rules) {
    if (compose.objects() && rules.keypoints && rules.keypoints->removesInvisible)
        admitKeypoints(compose);
    if (compose.objects() && rules.boxes)
        admitBoxes(compose, rules);
}

} // namespace auglens::albumentations
