// mmdet's stages that bring in other samples.

#include "core/transforms/mosaic.h"
#include "core/transforms/openmmlab/common.h"
#include "core/transforms/openmmlab/families.h"

#include <algorithm>
#include <cmath>

namespace auglens::openmmlab {
namespace {

/// A cache holds what reaches its stage; the data set gives what its own pipeline makes.
PartnerStages partnerStagesOf(const StageContext& stage) {
    return stage.args.has("max_cached_images") ? PartnerStages::AllBefore
                                               : PartnerStages::BeforeMixing;
}

/// The library truncates the size, but scales the boxes by the exact factor.
Fitting fittedInto(const ImageInfo& image, std::array<int, 2> size) {
    const double factor = std::min(1.0 * size[0] / image.width, 1.0 * size[1] / image.height);
    return {{rounded(std::trunc(image.width * factor)), rounded(std::trunc(image.height * factor))},
            factor};
}

void planMosaic(StageContext& stage) {
    const std::array size = pairIn(stage.args, "img_scale");
    const Range shares = stage.args.range("center_ratio_range");
    const int x = rounded(std::trunc(stage.draws.uniform("centre_x", shares) * size[0]));
    const int y = rounded(std::trunc(stage.draws.uniform("centre_y", shares) * size[1]));
    keepLabels(stage);
    layMosaic(stage, {2 * size[0], 2 * size[1], x, y, colourIn(stage.args["pad_val"])},
              partnerStagesOf(stage),
              [&](const ImageInfo& image) { return fittedInto(image, size); });
    keepBoxesInside(stage, stage.args.flag("bbox_clip_border"));
}

void planMixUp(StageContext& stage) {
    requireBytes(stage);
    const auto hasBoxes = [](const Partner& each) {
        return std::ranges::any_of(each.objects.list,
                                   [](const Object& object) { return !object.isBoxLost; });
    };
    Partner partner = stage.drawPartner("partner", partnerStagesOf(stage));
    for (int attempt = 1; attempt < std::min(stage.args.whole("max_iters"), 15) &&
                          !hasBoxes(partner) && stage.objects();
         ++attempt)
        partner = stage.drawPartner("partner", partnerStagesOf(stage), attempt);
    if (!hasBoxes(partner))
        return;

    const std::array size = pairIn(stage.args, "img_scale");
    const double jitter = stage.draws.uniform("scale", stage.args.range("ratio_range"));
    const bool flips = stage.draws.uniform("flip", {0, 1}) > stage.args.number("flip_ratio");
    const auto clipBoxes = [&] {
        for (Object& object : partner.objects.list)
            if (stage.args.flag("bbox_clip_border"))
                object.box =
                    object.box.clippedTo(partner.picture.info.width, partner.picture.info.height);
    };
    const PerChannel fill = colourIn(stage.args["pad_val"]);
    const Fitting fitted = fittedInto(partner.picture.info, size);
    const int width = rounded(std::trunc(size[0] * jitter));
    const int height = rounded(std::trunc(size[1] * jitter));
    partner.move(fitted.resize, op::Affine::scale(fitted.factor, fitted.factor));
    partner.move(op::Pad{.right = size[0] - fitted.resize.width,
                         .bottom = size[1] - fitted.resize.height,
                         .fill = fill});
    // Its canvas is of floats by then, which are cut to bytes after the resize.
    partner.picture.append(op::Linear{});
    partner.move(op::Resize{width, height}, op::Affine::scale(jitter, jitter));
    partner.picture.append(op::Linear::adjust(DType::UInt8, 1, 0));
    clipBoxes();
    if (flips)
        partner.move(op::Flip{});
    const ImageInfo& image = stage.image();
    partner.move(op::Pad{.right = std::max(0, image.width - width),
                         .bottom = std::max(0, image.height - height),
                         .fill = fill});
    const int y = stage.draws.integer("top", 0, std::max(0, height - image.height - 1));
    partner.move(op::Crop{stage.draws.integer("left", 0, std::max(0, width - image.width - 1)), y,
                          image.width, image.height});
    clipBoxes();
    stage.mixIn(partner, 0, 0, 0.5);
    keepBoxesInside(stage, false);
}

std::vector<Param> withCache(std::vector<Param> params, int images) {
    params.push_back(wholeNumber(
        "max_cached_images", images, {2, 100},
        "How many recent samples training picks partners from; the preview picks from all."));
    params.push_back(
        flag("random_pop", true, "Whether the cache forgets at random, or the oldest."));
    return params;
}

} // namespace

std::vector<Transform> mixing() {
    Param size =
        sides("img_scale", pairOf(640, 640), "What each image is fitted into, as [width, height].");
    size.lengths = {2};
    const Param fill = colour("pad_val", 114.0, "What fills the area between the images.");
    Param centre = plainRange("center_ratio_range", pairOf(0.5, 1.5), {0, 2}, "centre_x",
                              "Where the four meet, in units of “img_scale”.");
    centre.draws.emplace_back("centre_y");
    const std::vector mosaic{size, centre, clipBorder(), fill, probability("prob", 1)};
    const std::vector mixUp{
        size,
        openRange("ratio_range", pairOf(0.5, 1.5), {0.1, 3}, "scale", "The partner's zoom."),
        plainNumber("flip_ratio", 0.5, {0, 1}, "The chance that the partner is not mirrored."),
        fill,
        wholeNumber("max_iters", 15, {1, 15}, "The attempts to find a partner that has boxes."),
        clipBorder()};
    std::vector cachedMixUp = withCache(mixUp, 20);
    cachedMixUp.push_back(probability("prob", 1));
    const std::vector<std::string> mixUpDraws{"partner", "flip", "top", "left"};
    const char* tiles =
        "Lays the image and three others around a point, on a canvas of twice the size.";
    const char* blends = "Blends half and half with another image, and takes its boxes too.";
    return {mixer("mmdet.Mosaic", tiles, mosaic, planMosaic, mosaicDraws()),
            mixer("mmdet.CachedMosaic", tiles, withCache(mosaic, 40), planMosaic, mosaicDraws()),
            mixer("mmdet.MixUp", blends, mixUp, planMixUp, mixUpDraws),
            mixer("mmdet.CachedMixUp", blends, cachedMixUp, planMixUp, mixUpDraws)};
}

} // namespace auglens::openmmlab
