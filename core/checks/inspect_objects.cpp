// Rules about boxes, keypoints and the objects' own masks.

#include "core/checks/inspection.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace auglens {
namespace {

using Kind = ObjectEvent::Kind;

/// What a turn of 15° does to a square.
constexpr double harmfulGrowth = 1.5;

bool hasSkeleton(const Inspection& at) {
    return std::ranges::any_of(listIn(at.step.before->objects),
                               [](const Object& object) { return object.keypoints.size() > 1; });
}

auto keypointsAfter(const Inspection& at) {
    return listIn(at.step.after->objects) | std::views::transform(&Object::keypoints) |
           std::views::join;
}

void inspectMirroring(const Inspection& at) {
    if (!at.mayPass(Target::Keypoints))
        return;
    const bool isSure = at.surelyPasses(Target::Keypoints);
    if (!at.events({Kind::Mirrored}).empty())
        at.report(
            isSure ? Severity::Error : Severity::Warning, "unswapped-pairs",
            fmt("{} mirrors the keypoints without swapping left and right, so the model learns "
                "each side under both names.",
                isSure ? "It" : "If you train on keypoints: it"));
    const bool onlyFlips = !at.ops().empty() && std::ranges::all_of(at.ops(), isAnyOf<op::Flip>);
    const auto isJustOutside = [](const Keypoint& each) {
        return each.isLost && std::min(each.at.x, each.at.y) > -1;
    };
    if (onlyFlips && !at.step.isContainer && !at.events({Kind::KeypointsLost}).empty() &&
        std::ranges::any_of(keypointsAfter(at), isJustOutside))
        at.report(Severity::Warning, "edge-keypoint",
                  "Keypoints flip as W − 1 − x, so one inside the last pixel turns negative and is "
                  "removed from training.");
}

/// Of the Compose that has the settings.
void inspectKeypointSettings(const Inspection& at) {
    const Value& settings = at.stage.args["keypoint_params"];
    if (settings.isNull() || settings["remove_invisible"] == Value(false) ||
        !at.mayPass(Target::Keypoints) || !hasSkeleton(at))
        return;
    const bool hasLost = std::ranges::any_of(keypointsAfter(at), &Keypoint::isLost);
    if (!hasLost &&
        std::ranges::none_of(at.ops(), isAnyOf<op::Crop, op::Warp, op::Remap, op::Fill>))
        return;
    bool swaps = false;
    forEachStage(at.stage.stages, [&](const Stage& inner) {
        swaps |= inner.enabled && inner.type == "auglens.FlipWithPairs";
    });
    at.report(swaps ? Severity::Error : Severity::Warning, "shifting-keypoints",
              fmt("With “remove_invisible”, a keypoint that leaves the image is taken out of the "
                  "list, so the later joints of the skeleton move into its slot{}.",
                  swaps ? " and FlipWithPairs swaps the wrong ones" : ""));
}

/// The same.
void inspectBoxSettings(const Inspection& at) {
    const Value& settings = at.stage.args["bbox_params"];
    if (settings.isNull() || at.stage.type != "albumentations.Compose" ||
        !at.mayPass(Target::Boxes))
        return;
    const std::string& format = settings["format"].text();
    // A loader that converts nearly always converts to corners.
    if (const std::string own = at.input.format == "voc" ? "pascal_voc" : at.input.format;
        !own.empty() && format != own && format != "pascal_voc")
        at.report(Severity::Note, "box-format",
                  fmt("The data set's boxes are in “{}” format, and this reads them as “{}”. "
                      "Unless the loader converts them, they are wrong in training.",
                      own, format));
    if (std::ranges::none_of(listIn(at.step.after->objects), &Object::isBoxLost))
        return;
    if (settings["label_fields"].list().empty())
        at.report(
            Severity::Warning, "unfiltered-labels",
            "Boxes can be dropped here, and without “label_fields” a separate list of classes is "
            "not shortened with them. Name it, unless each box carries its class.");
    if (at.plan.instanceLane && at.mayPass(Target::Mask))
        at.report(
            Severity::Warning, "orphaned-masks",
            "Albumentations drops a box but keeps its object's mask, so the masks that training "
            "passes then pair up with the wrong boxes. Filter them by an index in “label_fields”.");
}

/// How much an op's turn and shear enlarge the box of a square.
double growthOfSquare(const Op& op) {
    const auto* warp = std::get_if<op::Warp>(&op);
    if (!warp)
        return 1;
    const op::Affine& m = warp->matrix;
    return (std::abs(m.xx) + std::abs(m.xy)) * (std::abs(m.yx) + std::abs(m.yy)) /
           std::abs(m.xx * m.yy - m.xy * m.yx);
}

void inspectGrowth(const Inspection& at) {
    // A top-down model is trained on keypoints; its box only says where to cut.
    if (findTransform(at.stage.type)->schema.family == "Pose" || !at.mayPass(Target::Boxes) ||
        at.stage.args["rotate_method"] == Value("ellipse") || at.isKnown("growing-boxes"))
        return;
    const History grown = at.events({Kind::Grew});
    if (grown.empty())
        return;
    const ObjectEvent& least = *std::ranges::min_element(grown, {}, &ObjectEvent::value);
    // A remap's matrix is not at hand, but no box grows less than a square does.
    if (std::ranges::any_of(at.ops(), isAnyOf<op::Warp>)
            ? std::ranges::max(at.ops() | std::views::transform(growthOfSquare)) < harmfulGrowth
            : least.value < harmfulGrowth)
        return;
    const Object& object = at.step.after->objects->list[least.source];
    const auto corners = object.polygons | std::views::join | std::ranges::to<std::vector>();
    const double tight = corners.empty() ? 0 : Box::around(corners).area();
    const double area =
        object.box.clippedTo(at.step.after->image.width, at.step.after->image.height).area();
    if (tight > 0 && area < 1.1 * tight)
        return;
    at.report(Severity::Warning, "growing-boxes",
              fmt("A turned box encloses its four corners, so the model trains on boxes with "
                  "{:.2g} times the area{}.",
                  least.value,
                  tight > 0 ? fmt(", and {:.2g} times that of the box around the object's mask",
                                  area / tight)
                            : ""));
}

void inspectBorder(const Inspection& at) {
    if (!at.mayPass(Target::Boxes) &&
        !(at.mayPass(Target::Keypoints) && at.step.before->objects->hasKeypoints()))
        return;
    const op::Border border = at.border().value_or(op::Border::Constant);
    if (border == op::Border::Constant || border == op::Border::Replicate)
        return;
    at.report(Severity::Warning, "reflected-objects",
              "Its border repeats the picture, so objects near the edge appear twice, and training "
              "gets either unlabelled copies or more labels than objects.");
}

} // namespace

void inspectObjects(const Inspection& at) {
    inspectMirroring(at);
    inspectKeypointSettings(at);
    inspectBoxSettings(at);
    if (at.step.isContainer)
        return;
    inspectGrowth(at);
    inspectBorder(at);
}

} // namespace auglens
