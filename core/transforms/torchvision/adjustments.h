#pragma once

#include "core/pipeline/stage_context.h"

/// The library's colour steps, which its transforms and its policies share.
namespace auglens::torchvision {

void adjustBrightness(StageContext& stage, double factor);
void adjustContrast(StageContext& stage, double factor);
void adjustSaturation(StageContext& stage, double factor);
void adjustSharpness(StageContext& stage, double factor);
/// By a share of the colour wheel.
void adjustHue(StageContext& stage, double turns);
void posterize(StageContext& stage, int bits);
/// `threshold` is in the image's own units.
void solarize(StageContext& stage, double threshold);
void autocontrast(StageContext& stage);
void equalize(StageContext& stage);

/// The library's cast between the full ranges of two types.
op::Linear scaledCast(DType from, DType to);
void castScaled(StageContext& stage, DType to);

} // namespace auglens::torchvision
