#include "core/support/text.h"
#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"

#include <algorithm>

namespace auglens::albumentations {
namespace {

std::string wholesFault(const Value& value) {
    return value.isList() && std::ranges::all_of(value.list(), &Value::isWhole)
               ? std::string()
               : fmt("must be a list of whole numbers, not {}", brief(value));
}

/// A pixel of the mask that is neither 0 nor ignored; unset if there is none.
template <class Type>
std::optional<Point> drawForeground(StageContext& stage, const Image& mask,
                                    const std::vector<double>& ignored) {
    const auto rowAt = [&](int y) {
        return std::span(reinterpret_cast<const Type*>(mask.row(y)), mask.info().width);
    };
    const auto counts = [&](Type value) {
        return value != 0 && !std::ranges::contains(ignored, value);
    };
    std::vector<std::int64_t> upTo{0};
    for (int y = 0; y < mask.info().height; ++y)
        upTo.push_back(upTo.back() + std::ranges::count_if(rowAt(y), counts));
    if (upTo.back() == 0)
        return std::nullopt;
    const double share = upTo.back() > 1 ? stage.draws.uniform("pixel", {0, 1}) : 0;
    const std::int64_t chosen = std::clamp<double>(share * upTo.back(), 0, upTo.back() - 1);
    const int y = static_cast<int>(std::ranges::upper_bound(upTo, chosen) - upTo.begin()) - 1;
    const auto found =
        std::ranges::find_if(rowAt(y), [&, left = chosen - upTo[y]](Type value) mutable {
            return counts(value) && left-- == 0;
        });
    return Point{1.0 * (found - rowAt(y).begin()), 1.0 * y};
}

void planMaskCrop(StageContext& stage) {
    const int width = stage.args.whole("width");
    const int height = stage.args.whole("height");
    const int spareX = stage.image().width - width;
    const int spareY = stage.image().height - height;
    if (spareX < 0 || spareY < 0)
        stage.fail("crop-too-large", fmt("The crop needs {}×{} and the image is {}×{}, so the "
                                         "library raises. Pad before it.",
                                         width, height, stage.image().width, stage.image().height));
    const auto* classes = stage.sample().get<Raster>(item::mask);
    const auto* raster = classes ? classes : stage.sample().get<Raster>(item::instances);
    if (!raster || !stage.mayPass(Target::Mask))
        stage.report(stage.mayPass(Target::Mask) ? Severity::Warning : Severity::Error,
                     "missing-item",
                     "The library raises unless training passes a mask, and there is none here.");

    std::optional<Point> pixel;
    const std::vector<double> ignored = stage.args.numbers("ignore_values");
    // Each object's own mask holds only 0 and 1.
    if (const Image mask = raster ? stage.pixelsOf(*raster) : Image();
        !mask.isNull() && (classes || !std::ranges::contains(ignored, 1)))
        withTypeOf(mask.info().dtype, [&]<class Type>(Type) {
            pixel = drawForeground<Type>(stage, mask, classes ? ignored : std::vector<double>());
        });
    const int x = pixel ? static_cast<int>(pixel->x) - stage.draws.integer("left", 0, width - 1)
                        : stage.draws.integer("left", 0, spareX);
    const int y = pixel ? static_cast<int>(pixel->y) - stage.draws.integer("top", 0, height - 1)
                        : stage.draws.integer("top", 0, spareY);
    stage.move(op::Crop{std::clamp(x, 0, spareX), std::clamp(y, 0, spareY), width, height});
}

Param wholes(std::string name, std::string help) {
    return {.name = std::move(name),
            .kind = Kind::Data,
            .nullable = true,
            .fault = wholesFault,
            .help = std::move(help)};
}

} // namespace

Transform cropNonEmptyMask() {
    return readingMasks(spatialTransform(
        "Size and crop", "CropNonEmptyMaskIfExists",
        "Cuts a window around a pixel of the mask that is not 0, if there is one.",
        {side("height", 256, "The height of the result."),
         side("width", 256, "The width of the result."),
         wholes("ignore_values", "Classes that count as 0, such as [255]."),
         wholes("ignore_channels", "For masks with several channels; ours have one."),
         probability(1)},
        planMaskCrop, {"pixel", "left", "top"}));
}

} // namespace auglens::albumentations
