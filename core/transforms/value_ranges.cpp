#include "core/transforms/value_ranges.h"

#include "core/pipeline/pipeline.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace auglens {
namespace {

// Every normalisation in use leaves black and white between about 1 and 255 apart.
constexpr double narrowestSpan = 0.1;
constexpr double widestSpan = 300;

std::string rangeText(const ImageInfo& info) {
    const Range range = nominalRange(info);
    return fmt("{:.4g} to {:.4g}", range.low, range.high);
}

double spanOf(const ImageInfo& info) {
    return std::abs(info.white[0] - info.black[0]);
}

} // namespace

Range nominalRange(const ImageInfo& info) {
    Range range{unbounded, -unbounded};
    for (int channel = 0; channel < info.channels; ++channel) {
        for (const double value : {info.black[channel], info.white[channel]}) {
            range.low = std::min(range.low, value);
            range.high = std::max(range.high, value);
        }
    }
    return range;
}

void expectUnitFloats(StageContext& stage) {
    const Range range = nominalRange(stage.image());
    if (!isFloat(stage.image().dtype) || (range.low > -0.01 && range.high < 1.01))
        return;
    const std::string& source = stage.picture().rescaledBy;
    stage.report(
        Severity::Error, "clipped-range",
        fmt("This clips floats to 0..1, but gets values from {}, so most of the picture is "
            "lost. {}",
            rangeText(stage.image()),
            source.empty() ? "Load the images as uint8, or scale them to 0..1."
                           : fmt("Move it before {}.", shortName(source))));
}

void normalise(StageContext& stage, const op::Linear& linear) {
    const ImageInfo before = stage.image();
    const std::string earlier = stage.picture().rescaledBy;
    stage.rescale(linear);
    const ImageInfo& after = stage.image();

    const bool collapsed = spanOf(after) < narrowestSpan;
    const bool tooWide = spanOf(after) > widestSpan && spanOf(after) != spanOf(before);
    if (!earlier.empty() && (collapsed || nominalRange(before).low < -0.01)) {
        stage.report(Severity::Error, "scaled-twice",
                     fmt("{} has already scaled the values, to {}; scaling them again gives {}. "
                         "Remove one of the two.",
                         shortName(earlier), rangeText(before), rangeText(after)));
    } else if (collapsed || tooWide) {
        // A 16-bit file may use only its low bits, so its range is not certain.
        const bool certain = before.dtype != DType::UInt16 || collapsed;
        stage.report(certain ? Severity::Error : Severity::Warning, "wrong-units",
                     fmt("These numbers do not fit an input from {}: the result runs from {}. Give "
                         "the mean, deviation and maximum in the input's units.",
                         rangeText(before), rangeText(after)));
    }
}

} // namespace auglens
