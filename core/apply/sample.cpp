#include "core/apply/sample.h"

#include "core/backends/cpu/cpu_backend.h"
#include "core/pipeline/resolved.h"
#include "core/support/text.h"

#include <algorithm>
#include <ranges>

namespace auglens {
namespace {

Image pictureOf(const Plan& plan) {
    const ImageInfo& end = plan.end->image;
    std::vector<Op> ops = plan.lanes[0].ops;
    if (const DType loaded = plan.start->image.dtype; isFloat(end.dtype) && !isFloat(loaded)) {
        op::Linear back = op::Linear::convert(DType::Float32, loaded);
        back.subtract = end.black;
        for (int channel = 0; channel < end.channels; ++channel)
            back.multiply[channel] /= end.white[channel] - end.black[channel];
        ops.emplace_back(back);
    }
    if (end.channels == 3 && end.order == ColorOrder::Bgr)
        ops.emplace_back(op::Channels{{2, 1, 0}, true});
    ops.emplace_back(op::Relayout{end.channels == 1 ? Layout::HW : Layout::HWC});
    return cpuBackend()->runOne(plan.lanes[0].input, ops);
}

Objects keptOf(const Plan& plan) {
    Objects kept = *plan.end->objects;
    const ImageInfo& end = plan.end->image;
    for (const ObjectEvent& event : plan.history) {
        if (event.kind == ObjectEvent::Kind::LeftBehind)
            throw Error(fmt("{} moves the pixels without the labels.", plan.steps[event.step].id));
        // Training may not use these keypoints, but a file must not have left and right wrong.
        const auto object =
            std::ranges::find(kept.list, ObjectKey(event.source, event.piece), &Object::key);
        if (event.kind == ObjectEvent::Kind::Mirrored && object != kept.list.end())
            for (const auto [left, right] : kept.classOf(*object).flipPairs)
                if (std::max(left, right) < std::ssize(object->keypoints))
                    std::swap(object->keypoints[left], object->keypoints[right]);
    }
    for (Object& object : kept.list) {
        object.box = object.box.clippedTo(end.width, end.height);
        for (Keypoint& keypoint : object.keypoints)
            if (const auto [x, y] = keypoint.at;
                !keypoint.isPresent() || x < 0 || y < 0 || x >= end.width || y >= end.height)
                keypoint = {};
    }
    const std::span<const Object> before = listIn(plan.start->objects);
    const bool areOutlined =
        !before.empty() &&
        std::ranges::none_of(before, &std::vector<Polygon>::empty, &Object::polygons);
    std::erase_if(kept.list, [&](const Object& object) {
        return object.isLost || object.isBoxLost || object.isAside || object.box.area() <= 0 ||
               (areOutlined && object.polygons.empty() &&
                std::cmp_less(object.source, before.size()));
    });
    return kept;
}

} // namespace

std::vector<std::string> disableTensorStages(Pipeline& pipeline) {
    std::vector<std::string> ids;
    for (const ResolvedStage& each : resolveStages(pipeline) | std::views::reverse) {
        if (!each.enabled || !each.transform || each.transform->schema.isContainer ||
            each.transform->schema.family == "Loading and packing")
            continue;
        if (each.transform->schema.family != "Tensor" || each.stage->type == "auglens.ToRGB")
            break;
        ids.insert(ids.begin(), each.stage->id);
    }
    for (const std::string& id : ids)
        findStage(pipeline, id)->enabled = false;
    return ids;
}

Written writtenOf(const Plan& plan) {
    const auto laneOf = [&](std::optional<int> lane) {
        if (!lane)
            return Image();
        Image raster = cpuBackend()->runOne(plan.lanes[*lane].input, plan.lanes[*lane].ops);
        if (raster.info().width != plan.end->image.width ||
            raster.info().height != plan.end->image.height)
            throw Error("A stage changes the picture's size without its mask's.");
        return raster;
    };
    Written written{pictureOf(plan), laneOf(plan.maskLane), laneOf(plan.instanceLane)};
    if (plan.end->objects)
        written.objects = keptOf(plan);
    return written;
}

} // namespace auglens
