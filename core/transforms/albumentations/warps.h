#pragma once

#include "core/pipeline/stage_context.h"

/// What the library's affine transforms share.
namespace auglens::albumentations {

/// Anticlockwise, about the origin.
op::Affine rotationBy(double degrees);

Param rotateMethod();

enum class Fit : std::uint8_t { SameSize, WholeImage };

/// Warps by the stage's interpolation, border and rotate_method arguments. `about` gives the matrix
/// for a centre, which the library puts half a pixel further on for boxes.
void warpAbout(StageContext& stage, const std::function<op::Affine(double x, double y)>& about,
               Fit fit = Fit::SameSize);

/// The same for a matrix that keeps the origin at the image's centre.
void warpCentred(StageContext& stage, const op::Affine& matrix, Fit fit = Fit::SameSize);

} // namespace auglens::albumentations
