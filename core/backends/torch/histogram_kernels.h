#pragma once

#include "core/backends/torch/tensors.h"
#include "core/ops/op.h"

namespace auglens::libtorch {

Tensor kernel(const op::Equalise& equalise, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Clahe& clahe, const Tensor& image, const ImageInfo& info);

/// OpenCV's Lab of 8-bit RGB.
Tensor labOf(const Tensor& rgb);

} // namespace auglens::libtorch
