// Transforms that follow the image's histogram.

#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"

namespace auglens::albumentations {
namespace {

using Rule = op::Equalise::Rule;

void planClahe(StageContext& stage) {
    const double limit = stage.draws.uniform("clip_limit", stage.args.range("clip_limit"));
    requireGreyOrRgb(stage);
    const std::vector<double> tiles = stage.args.numbers("tile_grid_size");
    applyInBytes(stage, {op::Clahe{limit, static_cast<int>(tiles[0]), static_cast<int>(tiles[1])}});
}

void planEqualize(StageContext& stage) {
    if (!stage.args["mask"].isNull())
        notReproduced(stage, "a “mask”");
    requireGreyOrRgb(stage);
    applyInBytes(
        stage, {op::Equalise{stage.args.text("mode") == "cv" ? Rule::OpenCv : Rule::PillowFromAbove,
                             !stage.args.flag("by_channels") && stage.image().channels == 3}});
}

void planAutoContrast(StageContext& stage) {
    const bool byRank = stage.args.text("method") == "cdf";
    applyInBytes(
        stage,
        {op::Equalise{.rule = byRank ? Rule::StretchByRank : Rule::StretchLinearly,
                      .cutoff = stage.args.number("cutoff") / 100,
                      .ignored = stage.args["ignore"].isNull() ? -1 : stage.args.whole("ignore")}});
}

} // namespace

std::vector<Transform> histograms() {
    Param ignore = optional(wholeNumber(
        "ignore", 0, {0, 255},
        "A level that is left out. The library also skips the channel that has this number."));
    ignore.limits.high = 255;
    return {
        pixelTransform("Colour", "CLAHE", "Equalises the lightness in tiles, up to a limit.",
                       {rangeFromOne("clip_limit", 4.0, {1, 16}, "clip_limit",
                                     "The limit on the gain in contrast."),
                        {.name = "tile_grid_size",
                         .kind = Kind::Numbers,
                         .initial = pairOf(8, 8),
                         .whole = true,
                         .limits = {1, unbounded},
                         .slider = {1, 32},
                         .lengths = {2},
                         .help = "The number of tiles across, then down."},
                        probability(0.5)},
                       planClahe),

        pixelTransform(
            "Colour", "Equalize", "Spreads the values so that all are equally common.",
            {oneOfTexts("mode", {"cv", "pil"}, "Whose arithmetic: OpenCV's or Pillow's."),
             flag("by_channels", true, "Equalises each channel; otherwise only the luma."),
             {.name = "mask",
              .kind = Kind::Data,
              .nullable = true,
              .help = "An array or a function, which a pipeline file cannot hold."},
             {.name = "mask_params",
              .kind = Kind::Data,
              .initial = Value::tuple({}),
              .help = "The items that such a function gets."},
             probability(0.5)},
            planEqualize),
        pixelTransform(
            "Colour", "AutoContrast", "Stretches each channel from black to white.",
            {plainNumber("cutoff", 0, {0, 100}, "The percentage that is cut off at each end.",
                         Range{0, 20}),
             ignore,
             oneOfTexts("method", {"cdf", "pil"}, "“cdf” also equalises; “pil” only stretches."),
             probability(0.5)},
            planAutoContrast)};
}

} // namespace auglens::albumentations
