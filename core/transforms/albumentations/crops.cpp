#include "core/support/text.h"
#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"

#include <algorithm>
#include <cmath>

namespace auglens::albumentations {
namespace {

Param resultSize() {
    return {.name = "size",
            .kind = Kind::Size,
            .initial = pairOf(224, 224),
            .required = true,
            .whole = true,
            .limits = {1, unbounded},
            .slider = {1, 1024},
            .unit = "px",
            .help = "The height and width of the result."};
}

void resizeToSize(StageContext& stage) {
    const std::vector<double> size = stage.args.numbers("size");
    resizeTo(stage, static_cast<int>(size[1]), static_cast<int>(size[0]));
}

Transform randomResizedCrop() {
    return {{.type = "albumentations.RandomResizedCrop",
             .family = "Size and crop",
             .summary = "Crops a random share of the image and resizes it to a fixed size.",
             .params = withResizing(
                 {resultSize(),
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
                   .help = "The crop's width over its height."}},
                 1),
             .draws = {"top", "left"},
             .touches = allTargets()},
            [](StageContext& stage) {
                stage.move(drawResizedCrop(stage, placeAtRandom, stage.args.range("scale"),
                                           stage.args.range("ratio")));
                resizeToSize(stage);
            },
            [](const Args& args) -> std::vector<Problem> {
                if (args.range("ratio").low > 0)
                    return {};
                return {{Severity::Error, "invalid-argument",
                         "“ratio” must stay above 0, because the library takes its logarithm."}};
            }};
}

/// What the image lacks of that size; it fails as the library does unless the stage may pad.
op::Pad paddingFor(StageContext& stage, int width, int height) {
    const int across = std::max(0, width - stage.image().width);
    const int down = std::max(0, height - stage.image().height);
    if (across == 0 && down == 0)
        return {};
    if (!stage.args.flag("pad_if_needed"))
        stage.fail("crop-too-large", fmt("The crop needs {}×{} and the image is {}×{}, so the "
                                         "library raises. Set “pad_if_needed”, or pad before it.",
                                         width, height, stage.image().width, stage.image().height));
    return drawPadding(stage, across, down, stage.args.text("pad_position"));
}

Transform padding(std::string name, std::string summary, std::vector<Param> params,
                  std::vector<std::string> draws, void (*plan)(StageContext&)) {
    params.append_range(std::vector{
        flag("pad_if_needed", false, "Pads an image that is too small, instead of raising."),
        padPosition("pad_position"), borderMode(), fill(), fillMask(), probability(1)});
    draws.append_range(std::array{"pad_top", "pad_left"});
    return {{.type = "albumentations." + std::move(name),
             .family = "Size and crop",
             .summary = std::move(summary),
             .params = std::move(params),
             .draws = std::move(draws),
             .touches = allTargets()},
            plan};
}

template <bool isCentred>
void planWindow(StageContext& stage) {
    const int width = stage.args.whole("width");
    const int height = stage.args.whole("height");
    pad(stage, paddingFor(stage, width, height));
    stage.move(isCentred ? op::Crop{(stage.image().width - width) / 2,
                                    (stage.image().height - height) / 2, width, height}
                         : placeAtRandom(stage, width, height));
}

std::vector<Param> windowSides() {
    return {side("height", 256, "The height of the result."),
            side("width", 256, "The width of the result.")};
}

Transform fixedCrop() {
    const auto edge = [](std::string name, int initial, std::string help) {
        return Param{.name = std::move(name),
                     .initial = initial,
                     .whole = true,
                     .limits = {0, unbounded},
                     .slider = {0, 1024},
                     .unit = "px",
                     .help = std::move(help)};
    };
    Transform transform = padding(
        "Crop", "Cuts out a fixed rectangle.",
        {edge("x_min", 0, "The left edge."), edge("y_min", 0, "The top edge."),
         edge("x_max", 1024, "The right edge, not included."),
         edge("y_max", 1024, "The bottom edge, not included.")},
        {}, [](StageContext& stage) {
            const int x = stage.args.whole("x_min");
            const int y = stage.args.whole("y_min");
            op::Pad sides = paddingFor(stage, stage.args.whole("x_max"), stage.args.whole("y_max"));
            sides.right +=
                sides.left; // the far sides get all that is missing, whatever the near ones get
            sides.bottom += sides.top;
            pad(stage, sides);
            stage.move(
                op::Crop{x, y, stage.args.whole("x_max") - x, stage.args.whole("y_max") - y});
        });
    transform.review = [](const Args& args) -> std::vector<Problem> {
        if (args.whole("x_min") < args.whole("x_max") && args.whole("y_min") < args.whole("y_max"))
            return {};
        return {{Severity::Error, "invalid-argument",
                 "“x_max” and “y_max” must be above “x_min” and “y_min”."}};
    };
    return transform;
}

Transform randomSizedCrop() {
    Param heights = rangeFromOne("min_max_height", pairOf(64, 256), {1, 1024}, "height",
                                 "The crop's height, in pixels.");
    heights.whole = heights.required = true;
    return {{.type = "albumentations.RandomSizedCrop",
             .family = "Size and crop",
             .summary = "Crops to a random height and resizes to a fixed size.",
             .params = withResizing({heights,
                                     resultSize(),
                                     {.name = "w2h_ratio",
                                      .initial = 1.0,
                                      .limits = {1e-9, unbounded},
                                      .slider = {0.25, 4},
                                      .help = "The crop's width over its height."}},
                                    1),
             .draws = {"top", "left"},
             .touches = allTargets()},
            [](StageContext& stage) {
                const int height = drawWhole(stage, "height", "min_max_height");
                const int width = rounded(std::trunc(height * stage.args.number("w2h_ratio")));
                stage.move(placeAtRandom(stage, std::min(width, stage.image().width),
                                         std::min(height, stage.image().height)));
                resizeToSize(stage);
            }};
}

} // namespace

std::vector<Transform> crops() {
    return {padding("RandomCrop", "Cuts a window of a fixed size from a random place.",
                    windowSides(), {"top", "left"}, planWindow<false>),
            padding("CenterCrop", "Cuts a window of a fixed size from the middle.", windowSides(),
                    {}, planWindow<true>),
            fixedCrop(),
            randomResizedCrop(),
            randomSizedCrop(),
            cropAndPad(),
            cropNonEmptyMask()};
}

} // namespace auglens::albumentations
