#pragma once

#include "core/backends/torch/tensors.h"
#include "core/ops/op.h"

namespace auglens::libtorch {

// For a batch, as in color_kernels.h; noise on a coarser grid only for one image.
Tensor kernel(std::span<const op::Filter> each, const Tensor& image, const ImageInfo& info);
Tensor kernel(std::span<const op::Noise> each, const Tensor& image, const ImageInfo& info);

Tensor kernel(const op::Crop& crop, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Flip& flip, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::BoxBlur& blur, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Convolve& convolve, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Overlay& overlay, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Fill& fill, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Sharpen& sharpen, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Gain& gain, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Scatter& scatter, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Tiles& tiles, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Median& median, const Tensor& image, const ImageInfo& info);

} // namespace auglens::libtorch
