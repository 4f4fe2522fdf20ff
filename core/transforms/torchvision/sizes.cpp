#include "core/support/text.h"
#include "core/transforms/torchvision/common.h"
#include "core/transforms/torchvision/families.h"

#include <algorithm>
#include <cmath>

namespace auglens::torchvision {
namespace {

using op::Interpolation;

constexpr const char* family = "Size and crop";
constexpr const char* pillowResizing =
    "Pillow always antialiases, rounds a level otherwise, and takes “nearest” as “nearest-exact”";

void clampBoxes(Motion& motion) {
    motion.clampsBoxes = true;
}

void crop(StageContext& stage, const op::Crop& window) {
    stage.move(window, window, clampBoxes);
}

void resize(StageContext& stage, int width, int height, bool masksMayBeExact = true) {
    if (width == stage.image().width && height == stage.image().height)
        return;
    const Interpolation mode = interpolationOf(stage.args);
    const bool antialiases = stage.args["antialias"] == Value(true);
    const bool isExact = masksMayBeExact && mode == Interpolation::NearestExact;
    stage.move(op::Resample{width, height, mode, antialiases},
               op::Resample{width, height, isExact ? mode : Interpolation::Nearest},
               [](Motion& motion) {
                   // In float32 a box at the edge can end up a hair past it, and
                   // SanitizeBoundingBoxes drops that.
                   motion.bend.box = [x = static_cast<float>(motion.boxes.xx),
                                      y = static_cast<float>(motion.boxes.yy)](const Box& box) {
                       const auto times = [](double value, float factor) {
                           return static_cast<float>(value) * factor;
                       };
                       return std::vector{Box{times(box.x1, x), times(box.y1, y), times(box.x2, x),
                                              times(box.y2, y)}};
                   };
               });
}

/// Height, then width.
std::array<int, 2> sizeOf(const Args& args) {
    const std::vector<double> size = args.numbers("size");
    return {static_cast<int>(size.front()), static_cast<int>(size.back())};
}

void planResize(StageContext& stage) {
    const std::vector<double> size = stage.args.numbers("size");
    if (size.size() == 2) {
        resize(stage, static_cast<int>(size[1]), static_cast<int>(size[0]));
        return;
    }
    const auto [low, high] = std::minmax({1.0 * stage.image().width, 1.0 * stage.image().height});
    const double most = stage.args["max_size"].isNull() ? unbounded : stage.args.number("max_size");
    double shorter = size.empty() ? low : size[0];
    double longer = std::trunc(shorter * high / low);
    if (size.empty() || longer > most) {
        shorter = std::trunc(most * shorter / longer);
        longer = most;
    }
    const bool isUpright = stage.image().width <= stage.image().height;
    resize(stage, rounded(isUpright ? shorter : longer), rounded(isUpright ? longer : shorter));
}

std::vector<Problem> reviewResizing(const Args& args) {
    return invalidIf(interpolationOf(args) == Interpolation::Lanczos &&
                         args["antialias"] != Value(true),
                     "“lanczos” needs “antialias”.");
}

std::vector<Problem> reviewResize(const Args& args) {
    const std::vector<double> size = args.numbers("size");
    const bool isValid =
        args["max_size"].isNull()
            ? !size.empty()
            : size.empty() || (size.size() == 1 && size[0] < args.number("max_size"));
    return isValid
               ? reviewResizing(args)
               : invalidIf(true, "“max_size” goes with no “size”, or with a single one below it.");
}

void planResizedCrop(StageContext& stage) {
    crop(stage, drawResizedCrop(stage, placeAtRandom, stage.args.range("scale"),
                                stage.args.range("ratio")));
    const auto [height, width] = sizeOf(stage.args);
    resize(stage, width, height, /*masksMayBeExact=*/false);
}

void planScaleJitter(StageContext& stage) {
    const std::vector<double> target = stage.args.numbers("target_size");
    const int width = stage.image().width;
    const int height = stage.image().height;
    const float factor =
        static_cast<float>(std::min(target[1] / height, target[0] / width)) *
        static_cast<float>(drawFrom(stage, "scale", stage.args.range("scale_range")));
    resize(stage, rounded(std::trunc(width * factor)), rounded(std::trunc(height * factor)));
}

op::Border borderOf(StageContext& stage, const op::Pad& sides) {
    const std::string mode =
        stage.args.has("padding_mode") ? stage.args.text("padding_mode") : "constant";
    if (mode == "constant")
        return op::Border::Constant;
    refuseLabels(stage, {Target::Boxes, Target::Keypoints}, "unless “padding_mode” is constant");
    if (entryFor(stage.args["fill"], "Image").list().size() > 1)
        stage.fail("invalid-argument",
                   "A “fill” for each channel needs the “padding_mode” constant.");
    if (mode == "edge")
        return op::Border::Replicate;
    const int spare = mode == "reflect" ? 1 : 0;
    if (std::max(sides.left, sides.right) + spare > stage.image().width ||
        std::max(sides.top, sides.bottom) + spare > stage.image().height)
        stage.fail("crop-too-large",
                   "The padding is wider than the image that it mirrors, so the library raises.");
    return mode == "reflect" ? op::Border::Reflect101 : op::Border::Reflect;
}

/// Negative sides crop.
void pad(StageContext& stage, const op::Pad& sides) {
    op::Pad forImage{std::max(0, sides.left), std::max(0, sides.top), std::max(0, sides.right),
                     std::max(0, sides.bottom)};
    const bool crops = forImage != sides;
    forImage.border = borderOf(stage, forImage);
    op::Pad forMasks = forImage;
    forImage.fill = imageFill(stage);
    forMasks.fill = maskFill(stage);
    for (float& value : forImage.fill)
        value = isFloat(stage.image().dtype) ? value : std::trunc(value);
    stage.move(forImage, forMasks, [](Motion& motion) {
        withoutReflections(motion);
        clampBoxes(motion);
    });
    if (const int x = forImage.left - sides.left, y = forImage.top - sides.top; crops)
        crop(stage, {x, y, stage.image().width - x + std::min(0, sides.right),
                     stage.image().height - y + std::min(0, sides.bottom)});
}

op::Pad paddingOf(const Args& args) {
    const std::vector<double> given = args.numbers("padding");
    const auto side = [&](std::size_t index) {
        return given.empty() ? 0 : static_cast<int>(given[index % given.size()]);
    };
    return {side(0), side(1), side(2), side(3)};
}

void planPad(StageContext& stage) {
    pad(stage, paddingOf(stage.args));
}

void planZoomOut(StageContext& stage) {
    const auto zoom = static_cast<float>(drawFrom(stage, "zoom", stage.args.range("side_range")));
    const auto sidesOf = [&](std::string_view draw, int length) {
        const int added = std::max(0, rounded(std::trunc(length * zoom)) - length);
        const int before =
            std::clamp<float>(added * static_cast<float>(drawFrom(stage, draw, {0, 1})), 0, added);
        return std::pair(before, added - before);
    };
    const auto [left, right] = sidesOf("left", stage.image().width);
    const auto [top, bottom] = sidesOf("top", stage.image().height);
    pad(stage, {left, top, right, bottom});
}

void planRandomCrop(StageContext& stage) {
    const auto [height, width] = sizeOf(stage.args);
    op::Pad sides = paddingOf(stage.args);
    const int across = std::max(0, width - stage.image().width - sides.left - sides.right);
    const int down = std::max(0, height - stage.image().height - sides.top - sides.bottom);
    if ((across > 0 || down > 0) && !stage.args.flag("pad_if_needed"))
        stage.fail("crop-too-large",
                   fmt("The crop needs {}×{} and the image is {}×{}, so the "
                       "library raises. Set “pad_if_needed”, or resize before it.",
                       width, height, stage.image().width, stage.image().height));
    sides = {sides.left + across, sides.top + down, sides.right + across, sides.bottom + down};
    if (sides != op::Pad{})
        pad(stage, sides);
    if (width < stage.image().width || height < stage.image().height)
        crop(stage, placeAtRandom(stage, width, height));
}

void planCenterCrop(StageContext& stage) {
    const auto [height, width] = sizeOf(stage.args);
    const int spareX = stage.image().width - width;
    const int spareY = stage.image().height - height;
    const int across = std::max(0, -spareX);
    const int down = std::max(0, -spareY);
    const op::Pad sides{across / 2, down / 2, (across + 1) / 2, (down + 1) / 2};
    if (sides != op::Pad{})
        stage.move(sides);
    const int x = rounded(spareX / 2.0);
    const int y = rounded(spareY / 2.0);
    const op::Crop window{std::max(0, x), std::max(0, y), width, height};
    stage.move(window, window, [&](Motion& motion) {
        // The library rounds an odd padding down for the pixels, and to even for the labels.
        motion.boxes = motion.keypoints = op::Affine::shift(-x - sides.left, -y - sides.top);
        clampBoxes(motion);
    });
}

bool overlapsEnough(const op::Crop& window, std::span<const Object> objects, double least) {
    return std::ranges::any_of(objects, [&](const Object& object) {
        return !object.isBoxLost && holdsCentreOf(window, object.box) &&
               overlapOf(window, object.box) >= least;
    });
}

std::vector<double> overlapsOf(const Args& args) {
    return args["sampler_options"].isNull() ? std::vector{0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0}
                                            : args.numbers("sampler_options");
}

/// Unset if the image stays whole.
std::optional<op::Crop> drawIouCrop(StageContext& stage) {
    constexpr int mostAttempts = 20'000;
    const std::vector<double> overlaps = overlapsOf(stage.args);
    const Range scales{stage.args.number("min_scale"), stage.args.number("max_scale")};
    const int width = stage.image().width;
    const int height = stage.image().height;
    for (int attempt = 0; attempt < mostAttempts; ++attempt) {
        const double least = overlaps[std::clamp<int>(
            stage.draws.integer("option", 0, static_cast<int>(overlaps.size()) - 1, 1, attempt), 0,
            overlaps.size() - 1)];
        if (least >= 1)
            return std::nullopt;
        for (int trial = 0; trial < stage.args.whole("trials") && attempt < mostAttempts; ++trial) {
            const auto shareOf = [&, index = attempt++](int length, std::string_view draw,
                                                        Range range) {
                return rounded(
                    std::trunc(length * static_cast<float>(drawFrom(stage, draw, range, index))));
            };
            op::Crop window{.width = shareOf(width, "width", scales),
                            .height = shareOf(height, "height", scales)};
            if (const double ratio = 1.0 * window.width / window.height;
                !(ratio >= stage.args.number("min_aspect_ratio") &&
                  ratio <= stage.args.number("max_aspect_ratio")))
                continue;
            window.x = shareOf(width - window.width, "left", {0, 1});
            window.y = shareOf(height - window.height, "top", {0, 1});
            if (overlapsEnough(window, listIn(stage.objects()), least))
                return window;
        }
    }
    return std::nullopt;
}

void requireBoxes(const StageContext& stage) {
    if (!stage.mayPass(Target::Boxes))
        stage.fail(
            "missing-item",
            "This stage needs boxes, but the input's “labels” has none, so the library raises.");
}

void planIouCrop(StageContext& stage) {
    requireBoxes(stage);
    const std::optional<op::Crop> window = drawIouCrop(stage);
    if (!window)
        return;
    stage.move(*window, *window, [&](Motion& motion) {
        clampBoxes(motion);
        motion.bend.box = [&](const Box& box) {
            const auto [x, y] = std::pair(window->x, window->y);
            return std::vector{holdsCentreOf(*window, box)
                                   ? Box{box.x1 - x, box.y1 - y, box.x2 - x, box.y2 - y}
                                   : Box()};
        };
    });
}

std::vector<Problem> reviewIouCrop(const Args& args) {
    if (std::ranges::any_of(overlapsOf(args), [](double least) { return least >= 1; }))
        return {};
    return {{Severity::Warning, "endless-loop",
             "No “sampler_options” is 1, so on an image where no crop overlaps a box enough, the "
             "library tries forever. The preview leaves such an image whole."}};
}

void planSanitize(StageContext& stage) {
    requireBoxes(stage);
    LabelRules rules = keepingRules(stage);
    const double side = stage.args.number("min_size");
    rules.boxes = {.minArea = stage.args.number("min_area"),
                   .minWidth = side,
                   .minHeight = side,
                   .dropsStrays = true};
    stage.filterLabels(rules);
}

Transform sanitize() {
    Transform transform{
        described(family,
                  {"SanitizeBoundingBoxes",
                   "Drops the boxes that are too small or reach past the image; no other stage "
                   "drops any.",
                   {plainNumber("min_size", 1.0, {1, unbounded}, "The least width and height.",
                                Range{1, 64}),
                    plainNumber("min_area", 1.0, {1, unbounded}, "The least area.", Range{1, 1024}),
                    {.name = "labels_getter",
                     .kind = Kind::Choice,
                     .initial = "default",
                     .isOtherForm = [](const Value& value) { return value.isMap(); },
                     .choices = {{"default", "“labels”"}, {Value(), "none"}},
                     .help = "What is filtered along with the boxes."}}}),
        planSanitize};
    transform.schema.touches = {};
    return transform;
}

std::vector<Param> withResizing(std::vector<Param> params) {
    params.push_back(interpolation({"bilinear", "nearest", "nearest-exact", "bicubic", "lanczos"}));
    params.push_back(flag("antialias", true, "Widens the filter when the image shrinks."));
    params.back().nullable = true;
    return params;
}

} // namespace

std::vector<Transform> sizes() {
    const Param size = required(
        wholes("size", 224, {1, 1024}, {1, 2}, "The side of the result, or [height, width]."));
    Param shorter = required(wholes("size", 256, {1, 1024}, {1, 2},
                                    "The shorter side of the result, or [height, width]."));
    shorter.nullable = true;
    std::vector<Param> resizing = withResizing({shorter});
    resizing.insert(resizing.end() - 1, optional(wholeNumber("max_size", 1333, {1, 2048},
                                                             "A limit on the longer side.")));
    Param padding = wholes(
        "padding", 4, {0, 128}, {1, 2, 4},
        "For all sides, or [left and right, top and bottom], or [left, top, right, bottom].");
    padding.limits.low = -unbounded;
    const Param paddingMode = oneOfTexts(
        "padding_mode", {"constant", "edge", "reflect", "symmetric"}, "What fills the border.");
    Param area = plainRange("scale", pairOf(0.08, 1.0), {0, 1}, "scale",
                            "The share of the image's area that is kept. If ten attempts do not "
                            "fit, the crop is centred.");
    area.limits.high = unbounded;
    Param zoom =
        plainRange("side_range", pairOf(1.0, 4.0), {1, 4}, "zoom", "The factor on the sides.");
    zoom.limits.high = unbounded;
    const auto ratio = [](std::string name, double initial, std::string help) {
        return plainNumber(std::move(name), initial, {0, unbounded}, std::move(help),
                           Range{0.1, 4});
    };
    Param target = required(
        wholes("target_size", pairOf(1024, 1024), {1, 2048}, {2},
               "What the image is first fitted into. The library reads it as [width, height]."));
    target.isOtherForm = nullptr;
    return {
        onEverything<planResize>(
            family, {"Resize", "Resizes the shorter side, or both.", resizing, {}, pillowResizing},
            reviewResize),
        onEverything<planResizedCrop>(
            family,
            {"RandomResizedCrop",
             "Crops a random share of the image and resizes it to a fixed size.",
             withResizing({size, area,
                           positiveRange("ratio", pairOf(0.75, 4.0 / 3), {0.25, 4}, "ratio",
                                         "The crop's width over its height.")}),
             {"top", "left"},
             pillowResizing},
            reviewResizing),
        onEverything<planScaleJitter>(
            family,
            {"ScaleJitter",
             "Fits the image into a size, and zooms by a random factor.",
             withResizing({target, positiveRange("scale_range", pairOf(0.1, 2.0), {0.1, 3}, "scale",
                                                 "The factor.")}),
             {},
             pillowResizing},
            reviewResizing),
        onEverything<planCenterCrop>(
            family, {"CenterCrop",
                     "Cuts a window from the middle; a small image is padded with 0.",
                     {size}}),
        onEverything<planRandomCrop>(
            family,
            {"RandomCrop",
             "Pads, and cuts a window of a fixed size from a random place.",
             {size, optional(padding),
              flag("pad_if_needed", false, "Pads an image that is too small, instead of raising."),
              fill(), paddingMode},
             {"top", "left"}}),
        onEverything<planPad>(
            family,
            {"Pad", "Adds a border of a fixed width.", {required(padding), fill(), paddingMode}}),
        onEverything<planZoomOut>(family, {"RandomZoomOut",
                                           "Places the image somewhere on a larger canvas.",
                                           {fill(), zoom, probability(0.5)},
                                           {"left", "top"}}),
        onEverything<planIouCrop>(
            family,
            {"RandomIoUCrop",
             "Crops so that a box overlaps the window; a box whose centre is outside becomes "
             "empty.",
             {plainNumber("min_scale", 0.3, {0, 1}, "The least share of each side."),
              plainNumber("max_scale", 1.0, {0, 1}, "The greatest."),
              ratio("min_aspect_ratio", 0.5, "The least width over height."),
              ratio("max_aspect_ratio", 2.0, "The greatest."),
              {.name = "sampler_options",
               .kind = Kind::Numbers,
               .nullable = true,
               .whenSet = Value::List{0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0},
               .help = "The overlaps to choose from; 1 leaves the image whole."},
              wholeNumber("trials", 40, {0, 100},
                          "The attempts before another overlap is chosen.")},
             {"option", "width", "height", "left", "top"}},
            reviewIouCrop),
        sanitize()};
}

} // namespace auglens::torchvision
