#pragma once

#include "core/ops/op.h"

/// Kernels that work in the coordinates of the whole result, so any window of it has the same bytes
/// as a crop of the whole. Each returns a null image for what it leaves to OpenCV, and that never
/// depends on the window unless OpenCV gives the same bytes.
namespace auglens::cpu {

Image runInWindow(const op::Resize& resize, const Image& input, const op::Crop& window);
/// The warp is of the input with `margin` around it, which has the warp's own fill.
Image runInWindow(const op::Warp& warp, const Image& input, const op::Crop& window,
                  const op::Pad& margin = {});
/// The pixels that a nearest resize of the result to this size would keep.
Image runThinned(const op::Resize& resize, const Image& input, int width, int height);

} // namespace auglens::cpu
