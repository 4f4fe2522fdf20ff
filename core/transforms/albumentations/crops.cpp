#include "core/support/text.h"
#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"

#include <algorithm>
#include <cmath>

namespace auglens::albumentations {
namespace {

/// Draws where a window lies, each axis as a share of the room that it has.
op::Crop placeAtRandom(StageContext& stage, int width, int height) {
    const auto offset = [&](std::string_view name, int room) {
        const double share = std::clamp(stage.draws.uniform(name, {0, 1}), 0.0, 1.0);
        return std::min(static_cast<int>((room + 1) * share), room);
    };
    const int y = offset("top", stage.image().height - height);
    return {offset("left", stage.image().width - width), y, width, height};
}

op::Crop drawResizedCrop(StageContext& stage) {
    const int imageWidth = stage.image().width;
    const int imageHeight = stage.image().height;
    const Range ratios = stage.args.range("ratio");
    constexpr int attempts = 10;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const double area = stage.draws.uniform("scale", stage.args.range("scale"), attempt) *
                            imageWidth * imageHeight;
        const double ratio = stage.draws.logUniform("ratio", ratios, attempt);
        const int width = rounded(std::sqrt(area * ratio));
        const int height = rounded(std::sqrt(area / ratio));
        if (width > 0 && width <= imageWidth && height > 0 && height <= imageHeight)
            return placeAtRandom(stage, width, height);
    }

    stage.draws.record("fallback", true);
    int width = imageWidth;
    int height = imageHeight;
    const double ratio = static_cast<double>(width) / height;
    if (ratio < ratios.low)
        height = rounded(width / ratios.low);
    else if (ratio > ratios.high)
        width = rounded(height * ratios.high);
    return {(imageWidth - width) / 2, (imageHeight - height) / 2, width, height};
}

Transform randomResizedCrop() {
    return {{.type = "albumentations.RandomResizedCrop",
             .family = "Size and crop",
             .summary = "Crops a random share of the image and resizes it to a fixed size.",
             .params = {{.name = "size",
                         .kind = Kind::Size,
                         .initial = pairOf(224, 224),
                         .required = true,
                         .whole = true,
                         .limits = {1, unbounded},
                         .slider = {1, 1024},
                         .unit = "px",
                         .help = "The height and width of the result."},
                        {.name = "scale",
                         .kind = Kind::Range,
                         .initial = pairOf(0.08, 1.0),
                         .limits = {0, 1},
                         .draws = {"scale"},
                         .help = "The share of the image's area that is kept. If ten attempts do "
                                 "not fit, the crop is centred and as large as the ratio allows."},
                        {.name = "ratio",
                         .kind = Kind::Range,
                         .initial = pairOf(0.75, 4.0 / 3),
                         .limits = {0, unbounded},
                         .slider = {0.25, 4},
                         .draws = {"ratio"},
                         .help = "The crop's width over its height."},
                        interpolation(Resampler::Resize),
                        maskInterpolation(Resampler::Resize),
                        areaForDownscale(),
                        probability(1)},
             .draws = {"top", "left"},
             .touches = allTargets()},
            [](StageContext& stage) {
                stage.move(drawResizedCrop(stage));
                const std::vector<double> size = stage.args.numbers("size");
                resizeTo(stage, static_cast<int>(size[1]), static_cast<int>(size[0]));
            },
            [](const Args& args) -> std::vector<Problem> {
                if (args.range("ratio").low > 0)
                    return {};
                return {{Severity::Error, "invalid-argument",
                         "“ratio” must stay above 0, because the library takes its logarithm."}};
            }};
}

void planRandomCrop(StageContext& stage) {
    const int width = stage.args.whole("width");
    const int height = stage.args.whole("height");
    const int across = std::max(0, width - stage.image().width);
    const int down = std::max(0, height - stage.image().height);
    if (across > 0 || down > 0) {
        if (!stage.args.flag("pad_if_needed"))
            stage.fail("crop-too-large",
                       fmt("The crop is {}×{} and the image {}×{}, so the library raises. Set "
                           "“pad_if_needed”, or pad before it.",
                           width, height, stage.image().width, stage.image().height));
        padBy(stage, across, down, stage.args.text("pad_position"));
    }
    stage.move(placeAtRandom(stage, width, height));
}

Transform randomCrop() {
    return {
        {.type = "albumentations.RandomCrop",
         .family = "Size and crop",
         .summary = "Cuts a window of a fixed size from a random place.",
         .params = {side("height", 256, "The height of the result."),
                    side("width", 256, "The width of the result."),
                    flag("pad_if_needed", false,
                         "Pads an image that is too small, instead of raising."),
                    padPosition("pad_position"), borderMode(), fill(), fillMask(), probability(1)},
         .draws = {"top", "left", "pad_top", "pad_left"},
         .touches = allTargets()},
        planRandomCrop};
}

} // namespace

std::vector<Transform> crops() {
    return {randomCrop(), randomResizedCrop()};
}

} // namespace auglens::albumentations
