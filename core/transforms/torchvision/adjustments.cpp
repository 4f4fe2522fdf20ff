#include "core/transforms/torchvision/adjustments.h"

#include "core/support/text.h"
#include "core/transforms/parts.h"
#include "core/transforms/value_ranges.h"

#include <algorithm>

namespace auglens::torchvision {
namespace {

void admit(StageContext& stage) {
    requireGreyOrRgb(stage);
    expectUnitFloats(stage);
}

void applyAs(StageContext& stage, DType needed, const Op& op) {
    const DType dtype = stage.image().dtype;
    castScaled(stage, needed);
    stage.apply(op);
    castScaled(stage, dtype);
    clipFloats(stage);
}

} // namespace

op::Linear scaledCast(DType from, DType to) {
    const double levels = fullScale(to) + 1.0;
    const double factor = isFloat(to)     ? 1.0 / fullScale(from)
                          : isFloat(from) ? levels - 1e-3
                                          : levels / (fullScale(from) + 1);
    return isFloat(to) ? op::Linear{.multiply = everyChannel(factor), .dtype = to}
                       : op::Linear::adjust(to, factor, 0);
}

void castScaled(StageContext& stage, DType to) {
    const DType from = stage.image().dtype;
    if (from == DType::Float32 && to == DType::UInt16) {
        stage.report(
            Severity::Warning, "wrapped-values",
            "torchvision 0.28 scales a float32 of 1 to 65536, which uint16 holds as 0: full "
            "white turns black. Stay in floats.");
        stage.apply(op::Curve{op::Curve::Shape::InvertFrom, 1});
    }
    if (from != to)
        stage.apply(scaledCast(from, to));
}

void adjustBrightness(StageContext& stage, double factor) {
    admit(stage);
    stage.apply(op::Linear::adjust(stage.image().dtype, factor, 0));
}

void adjustContrast(StageContext& stage, double factor) {
    admit(stage);
    stage.apply(
        op::Measured{.rule = op::Measured::Rule::ContrastAboutTruncatedGrey, .gain = factor});
}

void adjustSaturation(StageContext& stage, double factor) {
    admit(stage);
    if (stage.image().channels == 3)
        stage.apply(op::GreyBlend{factor, /*truncates=*/true});
}

void adjustSharpness(StageContext& stage, double factor) {
    admit(stage);
    if (std::min(stage.image().width, stage.image().height) > 2)
        stage.apply(op::Sharpen{.amount = static_cast<float>(factor - 1)});
}

void adjustHue(StageContext& stage, double turns) {
    admit(stage);
    if (stage.image().channels == 3)
        applyAs(stage, DType::Float32, op::HueTurn{static_cast<float>(360 * turns)});
}

void posterize(StageContext& stage, int bits) {
    const DType dtype = stage.image().dtype;
    const double levels = 1 << std::clamp(bits, 0, 8);
    const double step = (isFloat(dtype) ? 1 : fullScale(dtype) + 1) / levels;
    expectUnitFloats(stage);
    op::Linear toLevels = op::Linear::adjust(DType::UInt8, 1 / step, 0);
    toLevels.high = static_cast<float>(levels - 1);
    stage.apply(toLevels);
    stage.apply(op::Linear::adjust(dtype, step, 0));
}

void solarize(StageContext& stage, double threshold) {
    const DType dtype = stage.image().dtype;
    if (threshold > fullScale(dtype))
        stage.fail("wrong-units",
                   fmt("“threshold” is {:g}, but white is {:g} here, so the library raises.",
                       threshold, fullScale(dtype)));
    const auto from = static_cast<float>(threshold);
    if (dtype == DType::UInt8)
        stage.apply(tablesOf([&](int level) { return level >= from ? 255 - level : level; }));
    else
        stage.apply(op::Curve{op::Curve::Shape::InvertFrom, from});
}

void autocontrast(StageContext& stage) {
    requireGreyOrRgb(stage);
    stage.apply(op::Measured{.rule = op::Measured::Rule::FullRange});
}

void equalize(StageContext& stage) {
    expectUnitFloats(stage);
    applyAs(stage, DType::UInt8, op::Equalise{op::Equalise::Rule::Pillow});
}

} // namespace auglens::torchvision
