#include "core/labels/bends.h"
#include "core/support/text.h"
#include "core/transforms/mosaic.h"
#include "core/transforms/openmmlab/common.h"
#include "core/transforms/ultralytics/families.h"

#include <algorithm>
#include <cmath>

namespace auglens::ultralytics {
namespace {

using openmmlab::defined;
using openmmlab::delta;
using openmmlab::keepLabels;
using openmmlab::mixer;
using openmmlab::Moves;
using Event = ObjectEvent::Kind;

constexpr PerChannel grey = everyChannel(114);
constexpr std::string_view sizeItem = "imgsz";
constexpr std::string_view mosaicItem = "mosaic_border";

int sizeOf(const StageContext& stage) {
    const auto* size = stage.sample().get<Value>(sizeItem);
    return size ? static_cast<int>(size->integer()) : 640;
}

void planLoad(StageContext& stage) {
    const int size = stage.args.whole("imgsz");
    const double factor = 1.0 * size / std::max(stage.image().width, stage.image().height);
    const auto scaled = [&](int side) { return std::min(size, rounded(std::ceil(side * factor))); };
    if (stage.image().channels == 3 && stage.image().order != ColorOrder::Bgr)
        stage.report(Severity::Error, "loader-mismatch",
                     "Ultralytics loads BGR, so the preview is not what trains. Set the input's "
                     "colour to bgr.");
    stage.setItem(sizeItem, size);
    openmmlab::resize(stage, scaled(stage.image().width), scaled(stage.image().height));
}

void loseKeypointsOutside(Object& object, const ImageInfo& image, History& history) {
    double lost = 0;
    for (Keypoint& keypoint : object.keypoints) {
        const auto [x, y] = keypoint.at;
        if (keypoint.isPresent() && (x < 0 || y < 0 || x > image.width || y > image.height)) {
            keypoint.isLost = true;
            ++lost;
        }
    }
    if (lost > 0 && !object.isLost)
        history.push_back({Event::KeypointsLost, object.source, object.piece, lost});
}

void planMosaic(StageContext& stage) {
    const int size = sizeOf(stage);
    const int margin = (size + 1) / 2;
    const Range places{1.0 * margin, 2.0 * size - margin};
    const int y = rounded(std::trunc(stage.draws.uniform("centre_y", places)));
    const int x = rounded(std::trunc(stage.draws.uniform("centre_x", places)));
    keepLabels(stage);
    layMosaic(stage, {2 * size, 2 * size, x, y, grey}, PartnerStages::BeforeMixing);
    openmmlab::keepBoxesInside(stage, true);
    stage.changeLabels([&](Objects& objects, History& history) {
        for (Object& object : objects.list)
            loseKeypointsOutside(object, stage.image(), history);
    });
    stage.setItem(mosaicItem, -margin);
}

void planLetterBox(StageContext& stage) {
    if (stage.sample().find(mosaicItem))
        return;
    const int size = sizeOf(stage);
    const double factor = 1.0 * size / std::max(stage.image().width, stage.image().height);
    const op::Resize resize{rounded(stage.image().width * factor),
                            rounded(stage.image().height * factor)};
    keepLabels(stage);
    if (factor != 1)
        stage.move(resize, op::Resize{resize.width, resize.height, op::Interpolation::Nearest},
                   [&](Motion& motion) {
                       motion.boxes = motion.keypoints = op::Affine::scale(factor, factor);
                   });
    const int across = size - resize.width;
    const int down = size - resize.height;
    const op::Pad sides{across / 2, down / 2, across - across / 2, down - down / 2};
    op::Pad filled = sides;
    filled.fill = grey;
    stage.move(filled, sides);
}

/// The box of the points of an outline that land strictly inside; the library has 1,000 of them.
Box boxOfOutline(const std::vector<Polygon>& polygons, const op::Warp& warp) {
    std::vector<Point> points;
    for (const Polygon& polygon : polygons) {
        const std::size_t parts = 1000 / polygon.size() + 1;
        for (std::size_t index = 0; index < parts * polygon.size(); ++index) {
            const Point from = polygon[index / parts];
            const Point to = polygon[(index / parts + 1) % polygon.size()];
            const double share = static_cast<double>(index % parts) / static_cast<double>(parts);
            points.push_back(std::make_from_tuple<Point>(
                warp.matrix(std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share))));
        }
    }
    std::erase_if(points, [&](Point p) {
        return !(p.x > 0 && p.y > 0 && p.x < warp.width && p.y < warp.height);
    });
    return points.empty() ? Box() : Box::around(points);
}

/// The filter that no setting shows. `wholeArea` is what the box would have by the zoom alone.
void filterBox(Object& object, double wholeArea, double leastShare, History& history) {
    const Box& box = object.box;
    const double ratio = std::max(box.width() / box.height(), box.height() / box.width());
    if (box.area() <= 0)
        dropObject(object, {Event::Outside}, history);
    else if (box.width() <= 2)
        dropObject(object, {.kind = Event::Narrow, .value = box.width(), .limit = 2}, history);
    else if (box.height() <= 2)
        dropObject(object, {.kind = Event::Low, .value = box.height(), .limit = 2}, history);
    else if (box.area() <= leastShare * wholeArea)
        dropObject(object,
                   {.kind = Event::Hidden, .value = box.area() / wholeArea, .limit = leastShare},
                   history);
    else if (ratio >= 100)
        dropObject(object, {.kind = Event::Elongated, .value = ratio, .limit = 100}, history);
}

void planPerspective(StageContext& stage) {
    using op::Affine;
    const ImageInfo image = stage.image();
    const auto* border = stage.sample().get<Value>(mosaicItem);
    const int added = border ? 2 * static_cast<int>(border->integer()) : 0;
    op::Warp warp{{},
                  image.width + added,
                  image.height + added,
                  op::Interpolation::Linear,
                  op::Border::Constant,
                  grey};
    const op::Homography tilt{
        {}, drawWithin(stage, "tilt_x", "perspective"), drawWithin(stage, "tilt_y", "perspective")};
    const double angle = drawWithin(stage, "angle", "degrees");
    const double zoom = 1 + drawWithin(stage, "zoom", "scale");
    const Affine shear{.xy = std::tan(radians(drawWithin(stage, "shear_x", "shear"))),
                       .yx = std::tan(radians(drawWithin(stage, "shear_y", "shear")))};
    const double x = (0.5 + drawWithin(stage, "shift_x", "translate")) * warp.width;
    const double y = (0.5 + drawWithin(stage, "shift_y", "translate")) * warp.height;
    warp.matrix = op::Homography{Affine::shift(x, y) * shear * turnedBy(radians(-angle)) *
                                 Affine::scale(zoom, zoom)} *
                  tilt * op::Homography{Affine::shift(-image.width / 2.0, -image.height / 2.0)};

    const ObjectsPtr before = stage.objects();
    keepLabels(stage);
    warpPoints(stage, warp);
    stage.setItem(mosaicItem, Value());
    stage.changeLabels([&](Objects& objects, History& history) {
        for (std::size_t index = 0; index < objects.list.size(); ++index) {
            Object& object = objects.list[index];
            const Object& old = before->list[index];
            const bool isOutlined = stage.surelyPasses(Target::Mask) && !old.polygons.empty();
            const Box moved = object.box;
            object.box = isOutlined ? boxOfOutline(old.polygons, warp)
                                    : moved.clippedTo(warp.width, warp.height);
            filterBox(object, old.box.area() * zoom * zoom, isOutlined ? 0.01 : 0.1, history);
            object.box = object.isBoxLost ? moved : object.box;
            loseKeypointsOutside(object, stage.image(), history);
        }
    });
}

/// Beta(32, 32), whose density is summed in small steps.
double mixShareAt(double quantile) {
    constexpr int steps = 4096;
    static const std::vector<double> upTo = [] {
        std::vector<double> sums{0};
        for (int step = 0; step < steps; ++step) {
            const double x = (step + 0.5) / steps;
            sums.push_back(sums.back() + std::pow(4 * x * (1 - x), 31));
        }
        return sums;
    }();
    const double wanted = std::clamp(quantile, 1e-6, 1 - 1e-6) * upTo.back();
    const auto above = std::ranges::upper_bound(upTo, wanted);
    return (static_cast<double>(above - upTo.begin()) - (*above - wanted) / (*above - above[-1])) /
           steps;
}

void planMixUp(StageContext& stage) {
    const Partner partner = stage.drawPartner("partner", PartnerStages::AllBefore);
    if (partner.picture.info.shape() != stage.image().shape())
        stage.fail(
            "cannot-run",
            "The two images differ in size. Put LetterBox or RandomPerspective before this stage.");
    stage.mixIn(partner, 0, 0,
                std::clamp(stage.draws.number("share", mixShareAt(stage.draws.quantile("share"))),
                           1e-6, 1.0));
}

void planHsv(StageContext& stage) {
    if (stage.image().channels != 3 ||
        stage.args.number("hgain") + stage.args.number("sgain") + stage.args.number("vgain") == 0)
        return;
    openmmlab::requireBytes(stage);
    const double turn = 180 * drawWithin(stage, "hue", "hgain");
    const auto scaled = [&](std::string_view draw, std::string_view gain) {
        return tablesOf([factor = 1 + drawWithin(stage, draw, gain)](int level) {
                   return level * factor;
               })
            .each[0];
    };
    stage.apply(op::HsvTables{ColorOrder::Bgr, tablesOf([&](int hue) {
                                                   return hue + turn -
                                                          180 * std::floor((hue + turn) / 180);
                                               }).each[0],
                              scaled("saturation", "sgain"), scaled("value", "vgain")});
}

void planFlip(StageContext& stage) {
    const auto hasNoPairs = [&](const Object& object) {
        return !object.keypoints.empty() && stage.objects()->classOf(object).lacksFlipIndices;
    };
    if (stage.surelyPasses(Target::Keypoints) &&
        std::ranges::any_of(listIn(stage.objects()), hasNoPairs)) {
        stage.report(Severity::Warning, "no-flip-pairs",
                     "The data set has no “flip_idx”, so Ultralytics never flips it. Add that to "
                     "its data.yaml.");
        return;
    }
    const bool isVertical = stage.args.text("direction") == "vertical";
    const op::Flip flip{.columns = !isVertical, .rows = isVertical};
    keepLabels(stage);
    stage.move(flip, flip, [](Motion& motion) {
        motion.keypoints = motion.boxes;
        motion.swapsPairs = true;
    });
}

void planFormat(StageContext& stage) {
    if (!stage.draws.chance("stays_bgr", stage.args.number("bgr")) && stage.image().channels == 3)
        stage.apply(op::Channels{{2, 1, 0}, /*changesOrder=*/true});
    stage.apply(op::Relayout{Layout::CHW, Storage::Tensor});
}

Param chance(double initial) {
    return openmmlab::probability("p", initial);
}

Transform mosaic() {
    std::vector<std::string> draws = mosaicDraws();
    draws.append_range(std::array{"centre_x", "centre_y"});
    Transform transform =
        mixer("ultralytics.Mosaic",
              "Lays the image and three others around a point, on a canvas of twice the size.",
              {chance(1), wholeNumber("close_mosaic", 10, {0, 50},
                                      "The last epochs, in which nothing is mixed.")},
              planMosaic, draws);
    transform.review = [](const Args& args) {
        std::vector<Problem> problems;
        if (args.whole("close_mosaic") > 0 && args.number("p") > 0)
            problems.push_back({Severity::Note, "not-previewed",
                                fmt("In the last {}, mosaic, mix-up, CutMix and copy-paste stop. "
                                    "Disable them to see those.",
                                    counted(args.whole("close_mosaic"), "epoch"))});
        return problems;
    };
    return transform;
}

Transform hiddenAlbumentations() {
    Transform transform =
        defined("ultralytics.Albumentations", "Containers",
                "Steps that run unasked whenever Albumentations is installed, on BGR pixels.", {},
                [](StageContext& stage) {
                    stage.runChildren(
                        {.masks = {}, .wrapper = "Ultralytics' wrapper", .labelsFollow = false});
                });
    transform.schema.isContainer = true;
    transform.schema.holds = "albumentations";
    return transform;
}

} // namespace

std::vector<Transform> steps() {
    const auto unseen = [](StageContext& stage) { notReproduced(stage, "a “p” above 0"); };
    return {
        defined("ultralytics.LoadImage", "Loading and packing",
                "Resizes the long side to “imgsz”, which the later stages use too.",
                {wholeNumber("imgsz", 640, {32, 1536}, "The side of what the model gets.")},
                planLoad, {}, Moves::Labels),
        mosaic(),
        mixer("ultralytics.CopyPaste", "Pastes objects by their outlines; it is not previewed.",
              {chance(0),
               oneOfTexts("mode", {"flip", "mixup"}, "From the mirrored image, or from another.")},
              unseen),
        defined("ultralytics.LetterBox", "Size and crop",
                "Pads to a square, unless the sample is a mosaic.", {}, planLetterBox, {},
                Moves::Labels),
        readingMasks(defined(
            "ultralytics.RandomPerspective", "Geometry",
            "Warps, and drops boxes of 2 pixels or less, with under 10% of their area left, or "
            "over 100 times as long as wide.",
            {delta("degrees", 0.0, 180, {"angle"}, "The largest turn."),
             delta("translate", 0.1, 1, {"shift_x", "shift_y"},
                   "The largest shift, as a share of the side."),
             delta("scale", 0.5, 1, {"zoom"}, "The zoom runs from 1 minus this to 1 plus this."),
             delta("shear", 0.0, 45, {"shear_x", "shear_y"}, "The largest slant, in degrees."),
             delta("perspective", 0.0, 0.001, {"tilt_x", "tilt_y"},
                   "The largest tilt, per pixel.")},
            planPerspective, {}, Moves::Labels)),
        mixer("ultralytics.MixUp",
              "Blends with another sample, which has had its own mosaic and warp.", {chance(0)},
              planMixUp, {"partner", "share"}),
        mixer("ultralytics.CutMix", "Pastes a rectangle of another sample; it is not previewed.",
              {chance(0)}, unseen),
        hiddenAlbumentations(),
        defined("ultralytics.RandomHSV", "Colour",
                "Turns the hue, and multiplies saturation and value.",
                {delta("hgain", 0.015, 0.5, {"hue"},
                       "hsv_h: the largest turn, as a share of the colour wheel."),
                 delta("sgain", 0.7, 1, {"saturation"},
                       "hsv_s: the factor runs from 1 minus this to 1 plus this."),
                 delta("vgain", 0.4, 1, {"value"}, "hsv_v: the same for the value.")},
                planHsv),
        defined(
            "ultralytics.RandomFlip", "Geometry",
            "Mirrors the image, and swaps left and right keypoints.",
            {chance(0.5), oneOfTexts("direction", {"horizontal", "vertical"}, "fliplr or flipud.")},
            planFlip, {}, Moves::Labels),
        defined("ultralytics.Format", "Tensor",
                "Makes an RGB tensor of 8 bits, which the trainer divides by 255.",
                {plainNumber("bgr", 0.0, {0, 1}, "The chance that it stays BGR.")}, planFormat,
                {"stays_bgr"})};
}

} // namespace auglens::ultralytics
