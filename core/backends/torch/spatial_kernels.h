#pragma once

#include "core/backends/torch/tensors.h"
#include "core/ops/op.h"

namespace auglens::libtorch {

Tensor kernel(const op::Crop& crop, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Flip& flip, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Pad& pad, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Resize& resize, const Tensor& image, const ImageInfo& info);
/// Not for Lanczos, which OpenCV warps with a fixed-point table of its own.
Tensor kernel(const op::Warp& warp, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::BoxBlur& blur, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Filter& filter, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Convolve& convolve, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Fill& fill, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Noise& noise, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Median& median, const Tensor& image, const ImageInfo& info);

} // namespace auglens::libtorch
