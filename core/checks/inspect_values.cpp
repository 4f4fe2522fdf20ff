// Rules about colours and the values of pixels.

#include "core/checks/inspection.h"
#include "core/support/text.h"
#include "core/transforms/catalogue.h"
#include "core/transforms/value_ranges.h"

#include <algorithm>
#include <cmath>

namespace auglens {
namespace {

/// What the op works out as if the channels were RGB; empty if their order does not matter to it.
std::string_view readsAsRgb(const Op& op) {
    return std::visit(
        Overloaded{
            [](const op::HsvTables& tables) {
                return tables.hue != op::identityTable() ? "hues" : "";
            },
            [](const op::HueTurn& turn) { return turn.degrees != 0 ? "hues" : ""; },
            [](const op::SensorNoise&) { return "hues"; },
            [](const op::GreyBlend& blend) { return blend.colour != 1 ? "greys" : ""; },
            [](const op::Grey& grey) {
                return grey.method == op::Grey::Method::Lightness ? "greys" : "";
            },
            [](const op::Equalise& equalise) { return equalise.onLuma ? "lightnesses" : ""; },
            [](const op::Clahe&) { return "lightnesses"; },
            [](const op::Mix&) { return "colours"; }, [](const auto&) { return ""; }},
        op);
}

/// The order in which an op subtracts ImageNet's means, which nearly every model is trained with.
std::optional<ColorOrder> orderOfMeans(const Op& op, const ImageInfo& before) {
    const auto* linear = std::get_if<op::Linear>(&op);
    if (!linear || linear->effect != op::Effect::Units)
        return std::nullopt;
    const auto are = [&](int channel, double mean) {
        return std::abs(linear->subtract[channel] / before.white[channel] - mean) < 0.006;
    };
    if (are(0, 0.485) && are(1, 0.456) && are(2, 0.406))
        return ColorOrder::Rgb;
    return are(2, 0.485) && are(1, 0.456) && are(0, 0.406) ? std::optional(ColorOrder::Bgr)
                                                           : std::nullopt;
}

void inspectOrder(const Inspection& at, const Op& op, const ImageInfo& before) {
    if (before.channels != 3)
        return;
    const bool isBgr = before.order == ColorOrder::Bgr;
    // There, no setting changes it.
    const bool isBuiltIn =
        isBgr &&
        libraryOf(pathTo(at.planner.pipeline(), at.stage.id).front()->type) == "ultralytics";
    const std::string_view library = libraryOf(at.stage.type);
    if (const std::string_view what = readsAsRgb(op);
        isBgr && !what.empty() && (library == "albumentations" || library == "torchvision"))
        at.report(isBuiltIn ? Severity::Note : Severity::Warning, "bgr-as-rgb",
                  fmt("It gets BGR pixels, which {} takes for RGB, so the model trains on other {} "
                      "than intended.{}",
                      libraryTitle(library), what, isBuiltIn ? "" : " Convert to RGB before it."));
    if (const std::optional<ColorOrder> order = orderOfMeans(op, before);
        order && order != before.order)
        at.report(Severity::Warning, "swapped-statistics",
                  fmt("These are ImageNet's means in {} order, but the pixels are {}, so a "
                      "pretrained model gets red and blue swapped.",
                      isBgr ? "RGB" : "BGR", isBgr ? "BGR" : "RGB"));
}

void inspectFill(const Inspection& at, const Op& op, const ImageInfo& before) {
    const PerChannel* fill = paintOf(op);
    if (!fill || !isFloat(before.dtype))
        return;
    const Range range = nominalRange(before);
    const double span = range.high - range.low;
    if (const double value = (*fill)[0]; (value > range.high + span || value < range.low - span) &&
                                         (isAnyOf<op::Fill>(op) || at.border()))
        at.report(Severity::Error, "fill-out-of-range",
                  fmt("It fills with {:g} where the values run from {:.4g} to {:.4g}, which swamps "
                      "the model's activations. Move it before the stage that scales them, or give "
                      "the fill in their units.",
                      value, range.low, range.high));
}

} // namespace

void inspectValues(const Inspection& at) {
    at.forEachOp([&](const Op& op, const ImageInfo& before) {
        inspectOrder(at, op, before);
        inspectFill(at, op, before);
    });
    if (at.stage.type == "torchvision.CenterCrop" && at.border())
        at.report(
            Severity::Warning, "padded-crop",
            fmt("The image is only {}×{} here, so the library silently pads the crop with black.",
                at.step.before->image.width, at.step.before->image.height));
}

} // namespace auglens
