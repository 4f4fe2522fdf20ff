#pragma once

#include "core/backends/torch/tensors.h"
#include "core/ops/op.h"

namespace auglens::libtorch {

/// Brings whole-numbered positions into 0..length-1. For Constant the caller masks the result.
Tensor folded(const Tensor& positions, std::int64_t length, op::Border border);

/// Those that begin no Selection.
Tensor kernel(const op::Resize& resize, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Resample& resample, const Tensor& image, const ImageInfo& info);
/// For a batch, as in color_kernels.h; Lanczos only for one image.
Tensor kernel(std::span<const op::Warp> each, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Remap& remap, const Tensor& image, const ImageInfo& info);

} // namespace auglens::libtorch
