// Crops that look at the labels, and the filter that follows them.

#include "core/labels/masks.h"
#include "core/transforms/openmmlab/common.h"
#include "core/transforms/openmmlab/families.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace auglens::openmmlab {
namespace {

using Event = ObjectEvent::Kind;

constexpr const char* family = "Size and crop";

/// Empty unless training passes the objects' masks and they have pixels.
std::vector<MaskSummary> masksOf(const StageContext& stage) {
    const auto* raster = stage.sample().get<Raster>(item::instances);
    const Image ids = raster && stage.mayPass(Target::Mask) ? stage.pixelsOf(*raster) : Image();
    return ids.isNull() ? std::vector<MaskSummary>() : summariseMasks(*stage.objects(), ids);
}

std::array<int, 2> drawCropSize(StageContext& stage) {
    const std::string& type = stage.args.text("crop_type");
    const std::vector<double> size = stage.args.numbers("crop_size");
    const auto sideOf = [&](std::string_view draw, int length, std::size_t axis) {
        if (type == "absolute")
            return rounded(size[axis]);
        if (type == "absolute_range")
            return stage.draws.integer(draw, std::min(length, rounded(size[0])),
                                       std::min(length, rounded(std::ranges::max(size))));
        const double share =
            type == "relative" ? size[axis] : stage.draws.uniform(draw, {size[1 - axis], 1});
        return rounded(std::floor(length * share + 0.5));
    };
    const int height = sideOf("height", stage.image().height, 1);
    return {sideOf("width", stage.image().width, 0), height};
}

void planDetectionCrop(StageContext& stage) {
    const auto [width, height] = drawCropSize(stage);
    keepLabels(stage);
    stage.move(placeAtRandom(stage, width, height));
    keepBoxesInside(stage, stage.args.flag("bbox_clip_border"));
    if (stage.objects() && stage.mayPass(Target::Boxes) && boxesOf(stage).empty() &&
        !stage.args.flag("allow_negative_crop"))
        stage.dropSample("No box is left, so training draws another sample.");
    if (const auto masks =
            stage.args.flag("recompute_bbox") ? masksOf(stage) : std::vector<MaskSummary>();
        !masks.empty())
        stage.changeLabels([&](Objects& objects, History&) {
            for (Object& object : objects.list)
                if (!object.isBoxLost)
                    object.box =
                        masks[object.source].pixels > 0 ? masks[object.source].extent : Box();
        });
}

/// Unset if the image stays whole.
std::optional<op::Crop> drawOverlappingCrop(StageContext& stage) {
    constexpr int trials = 50;
    constexpr int mostAttempts = 20'000;
    std::vector<double> modes = stage.args.numbers("min_ious");
    modes.insert(modes.begin(), 1);
    modes.push_back(0);
    const std::vector<Box> boxes = boxesOf(stage);
    const double width = stage.image().width;
    const double height = stage.image().height;
    const Range shares{stage.args.number("min_crop_size"), 1};
    const int last = static_cast<int>(modes.size()) - 1;
    double least = 1;
    for (int attempt = 0; attempt < mostAttempts; ++attempt) {
        if (attempt % trials == 0)
            least = modes[std::clamp(stage.draws.integer("mode", 0, last, 1, attempt), 0, last)];
        if (least == 1)
            break;
        const double across = width * stage.draws.uniform("width", shares, attempt);
        const double down = height * stage.draws.uniform("height", shares, attempt);
        if (down / across < 0.5 || down / across > 2)
            continue;
        // The library means 0 to the room, but draws from the room to 1.
        const double left = stage.draws.uniform("left", {width - across, 1}, attempt);
        const double top = stage.draws.uniform("top", {height - down, 1}, attempt);
        const Box patch = Box{std::trunc(left), std::trunc(top), std::trunc(left + across),
                              std::trunc(top + down)}
                              .clippedTo(width, height);
        const op::Crop window{rounded(patch.x1), rounded(patch.y1), rounded(patch.width()),
                              rounded(patch.height())};
        if (patch.area() > 0 &&
            std::ranges::all_of(boxes,
                                [&](const Box& box) { return overlapOf(window, box) >= least; }) &&
            (boxes.empty() || std::ranges::any_of(boxes, [&](const Box& box) {
                 return holdsCentreOf(window, box);
             })))
            return window;
    }
    return std::nullopt;
}

void planOverlappingCrop(StageContext& stage) {
    const std::optional<op::Crop> window = drawOverlappingCrop(stage);
    if (!window)
        return;
    keepLabels(stage);
    stage.move(*window);
    stage.changeLabels([&](Objects& objects, History& history) {
        for (Object& object : objects.list)
            if (!holdsCentreOf({0, 0, window->width, window->height}, object.box))
                dropObject(object, {Event::CentreOutside}, history);
    });
    keepBoxesInside(stage, stage.args.flag("bbox_clip_border"));
}

void planFilter(StageContext& stage) {
    if (boxesOf(stage).empty())
        return;
    const std::vector<double> least = stage.args.numbers("min_gt_bbox_wh");
    const std::vector<MaskSummary> masks =
        stage.args.flag("by_mask") ? masksOf(stage) : std::vector<MaskSummary>();
    const double leastArea = stage.args.number("min_gt_mask_area");
    stage.changeLabels([&](Objects& objects, History& history) {
        for (Object& object : objects.list) {
            const bool byBox = stage.args.flag("by_box");
            if (byBox && object.box.width() <= least[0])
                dropObject(object,
                           {.kind = Event::Narrow, .value = object.box.width(), .limit = least[0]},
                           history);
            else if (byBox && object.box.height() <= least[1])
                dropObject(object,
                           {.kind = Event::Low, .value = object.box.height(), .limit = least[1]},
                           history);
            else if (!masks.empty() && masks[object.source].pixels < leastArea)
                dropObject(object,
                           {.kind = Event::Small,
                            .value = 1.0 * masks[object.source].pixels,
                            .limit = leastArea},
                           history);
        }
    });
    if (boxesOf(stage).empty() && stage.args.flag("keep_empty"))
        stage.dropSample(
            "No box is left, and despite its name “keep_empty” then drops the sample.");
}

/// Whether the window has several classes, of which none takes too much of it.
bool isMixed(const Image& mask, const op::Crop& window, const Args& args) {
    std::map<double, double> counts;
    withTypeOf(mask.info().dtype, [&]<class Type>(Type) {
        for (int y = window.y; y < window.y + window.height; ++y) {
            const auto* row = reinterpret_cast<const Type*>(mask.row(y)) + window.x;
            for (const Type* end = row + window.width; row < end;) {
                const Type* next =
                    std::find_if(row, end, [value = *row](Type other) { return other != value; });
                counts[*row] += static_cast<double>(std::max<std::ptrdiff_t>(1, next - row));
                row = std::max(next, row + 1);
            }
        }
    });
    counts.erase(args.number("ignore_index"));
    double total = 0;
    double most = 0;
    for (const auto& [value, count] : counts) {
        total += count;
        most = std::max(most, count);
    }
    return counts.size() > 1 && most / total < args.number("cat_max_ratio");
}

void planSegmentationCrop(StageContext& stage) {
    constexpr int retries = 10;
    const auto [height, width] = pairIn(stage.args, "crop_size");
    const auto* raster = stage.sample().get<Raster>(item::mask);
    const Image mask =
        raster && stage.args.number("cat_max_ratio") < 1 ? stage.pixelsOf(*raster) : Image();
    op::Crop window = placeAtRandom(stage, width, height);
    for (int attempt = 1;
         attempt <= retries && !mask.isNull() && !isMixed(mask, window, stage.args); ++attempt)
        window = placeAtRandom(stage, width, height, attempt);
    stage.move(window);
}

void planCenterCrop(StageContext& stage) {
    const auto [wantedWidth, wantedHeight] = pairIn(stage.args, "crop_size");
    const int width = std::min(wantedWidth, stage.image().width);
    const int height = std::min(wantedHeight, stage.image().height);
    if (stage.args.flag("auto_pad") && (width < wantedWidth || height < wantedHeight))
        notReproduced(stage, "“auto_pad” on a small image");
    stage.move(op::Crop{rounded((stage.image().width - width) / 2.0),
                        rounded((stage.image().height - height) / 2.0), width, height});
}

} // namespace

std::vector<Transform> crops() {
    Param size = required(pair("crop_size", pairOf(640, 640), {1, 2048},
                               "[width, height]; for absolute_range [least, most], and for "
                               "relative_range [height, width]."));
    size.isOtherForm = [](const Value& value) {
        return value.list().size() == 2 && std::ranges::all_of(value.list(), [](const Value& each) {
                   return each.isNumber() && !each.isInteger() && each.number() > 0 &&
                          each.number() <= 1;
               });
    };
    Param overlaps = plainNumber("min_ious", Value::tuple({0.1, 0.3, 0.5, 0.7, 0.9}), {0, 1},
                                 "The overlaps to choose from, besides 0 and no crop.");
    overlaps.kind = Kind::Numbers;
    Transform filter = readingMasks(defined(
        "mmdet.FilterAnnotations", family, "Drops the objects that are too small.",
        {pair("min_gt_bbox_wh", pairOf(1, 1), {0, 8},
              "A box must be larger than this [width, height]."),
         wholeNumber("min_gt_mask_area", 1, {0, 256}, "The least area of a mask."),
         flag("by_box", true, "Filters by the box."),
         flag("by_mask", false, "Filters by the mask."),
         flag("keep_empty", true, "Despite its name, drops a sample that has no object left.")},
        planFilter));
    filter.schema.touches = {};
    return {
        readingMasks(defined(
            "mmdet.RandomCrop", family,
            "Cuts a window from a random place, and drops the boxes outside it.",
            {size,
             oneOfTexts("crop_type", {"absolute", "absolute_range", "relative", "relative_range"},
                        "How “crop_size” is read."),
             flag("allow_negative_crop", false, "Keeps a sample that has no box left."),
             flag("recompute_bbox", false, "Fits each box to what is left of its mask."),
             clipBorder()},
            planDetectionCrop, {"height", "width", "top", "left"}, Moves::Labels)),
        defined(
            "mmdet.MinIoURandomCrop", family,
            "Crops so that every box overlaps the window, and keeps those whose centre is in it.",
            {overlaps, plainNumber("min_crop_size", 0.3, {0, 1}, "The least share of each side."),
             clipBorder()},
            planOverlappingCrop, {"mode", "width", "height", "left", "top"}, Moves::Labels),
        filter,
        readingMasks(defined(
            "mmseg.RandomCrop", family,
            "Cuts a window, trying ten more times while one class takes too much of it.",
            {required(sides("crop_size", pairOf(512, 512), "[height, width].")),
             plainNumber("cat_max_ratio", 1.0, {0, 1}, "The share that one class may take."),
             wholeNumber("ignore_index", 255, {0, 255}, "The class that does not count.")},
            planSegmentationCrop, {"top", "left"}, Moves::Labels)),
        defined("mmcv.CenterCrop", family, "Cuts a window from the middle.",
                {required(sides("crop_size", 224, "[width, height].")),
                 flag("auto_pad", false, "Pads a small image; this is not previewed."),
                 keptArgument("pad_cfg", Value::Map{{"type", "Pad"}}),
                 clipBorder("clip_object_border")},
                planCenterCrop, {}, Moves::Labels)};
}

} // namespace auglens::openmmlab
