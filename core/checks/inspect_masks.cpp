// Rules about class masks.

#include "core/backends/cpu/cpu_backend.h"
#include "core/checks/inspection.h"
#include "core/dataset/labels/mask_file.h"
#include "core/support/text.h"

#include <algorithm>

namespace auglens {
namespace {

bool keepsIds(const Op& op) {
    return std::visit(
        [&](const auto& each) {
            if constexpr (requires { each.interpolation; })
                return each.interpolation == op::Interpolation::Nearest ||
                       each.interpolation == op::Interpolation::NearestExact;
            else
                return isAnyOf<op::Crop, op::Flip, op::Pad, op::Relayout, op::Tiles, op::Fill,
                               op::Scatter, op::Overlay>(op);
        },
        op);
}

void inspectNewIds(const Inspection& at, int lane) {
    if (std::ranges::all_of(at.ops(lane), keepsIds) || at.isKnown("invented-classes"))
        return;
    if (at.input.mask.isNull()) {
        at.report(
            Severity::Warning, "invented-classes",
            "It treats the mask like a picture, which makes up class ids where two classes meet.");
        return;
    }
    const auto idsAt = [&](const Snapshot& point) {
        return idsIn(
            cpuBackend()->runOne(at.input.mask, at.plan.opsBetween(*at.plan.start, point, lane)));
    };
    std::vector<int> known = idsAt(*at.step.before);
    for (const Op& op : at.ops(lane))
        if (const PerChannel* fill = paintOf(op))
            known.push_back(static_cast<int>((*fill)[0]));
    std::vector<std::string> invented;
    for (const int id : idsAt(*at.step.after))
        if (!std::ranges::contains(known, id))
            invented.push_back(std::to_string(id));
    constexpr std::size_t mostListed = 8;
    if (invented.size() > mostListed)
        invented.at(mostListed) = fmt("and {} more", invented.size() - mostListed);
    invented.resize(std::min(invented.size(), mostListed + 1));
    if (!invented.empty())
        at.report(Severity::Error, "invented-classes",
                  fmt("It treats the mask like a picture, so the model trains on class ids that "
                      "were not there: {}.",
                      join(invented)));
}

void inspectFill(const Inspection& at, int lane, const ClassList& classes) {
    const std::optional<int> ignored = at.planner.input().ignoreIndex;
    if (!ignored || at.isKnown("class-as-padding"))
        return;
    for (const Op& op : at.ops(lane)) {
        const PerChannel* fill = isAnyOf<op::Fill>(op) ? nullptr : paintOf(op);
        if (!fill || (*fill)[0] == static_cast<float>(*ignored) || !at.border())
            continue;
        const auto id = static_cast<int>((*fill)[0]);
        const auto named = std::ranges::find(classes, id, &ObjectClass::id);
        // In a black and white mask, 255 is the object.
        if (named != classes.end()
                ? named->isBackground()
                : id == 0 && !at.input.mask.isNull() && idsIn(at.input.mask) == std::vector{0, 255})
            continue;
        at.report(Severity::Warning, "class-as-padding",
                  fmt("It pads the mask with class {}{}, not the ignore value {}, so the model "
                      "learns that class on the padding.",
                      id, named == classes.end() ? "" : fmt(" (“{}”)", named->name), *ignored));
    }
}

/// Then "masks" are the objects' own.
bool loadsNoClassMask(const ResolvedStage& each) {
    return each.enabled && ((each.stage->type == "mmdet.LoadAnnotations" &&
                             each.stage->args["with_seg"] != Value(true)) ||
                            each.stage->type == "ultralytics.LoadImage");
}

} // namespace

void inspectMasks(const Inspection& at) {
    if (!at.plan.maskLane || !at.mayPass(Target::Mask) || at.ops(*at.plan.maskLane).empty() ||
        std::ranges::any_of(at.planner.stages(), loadsNoClassMask))
        return;
    const ClassList none;
    inspectNewIds(at, *at.plan.maskLane);
    inspectFill(at, *at.plan.maskLane,
                at.plan.start->objects ? *at.plan.start->objects->classes : none);
}

} // namespace auglens
