#pragma once

#include "core/pipeline/stage_context.h"

/// The library's affine steps, by the stage's interpolation and fill.
namespace auglens::torchvision {

struct AffineValues {
    /// Clockwise.
    double degrees = 0;
    Point shift;
    double scale = 1;
    Point shearDegrees;
    /// By default the image's.
    std::optional<Point> centre;
};

void warp(StageContext& stage, const AffineValues& values);
/// Anticlockwise.
void rotate(StageContext& stage, double degrees, bool expands = false,
            std::optional<Point> centre = {});

} // namespace auglens::torchvision
