#pragma once

#include "core/backends/torch/tensors.h"
#include "core/ops/op.h"

namespace auglens::libtorch {

Tensor kernel(const op::Linear& linear, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Tables& tables, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Curve& curve, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Mix& mix, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::HsvTables& tables, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::HueTurn& turn, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::GreyBlend& blend, const Tensor& image, const ImageInfo& info);
/// Not for Principal, whose sign is OpenCV's own choice.
Tensor kernel(const op::Grey& grey, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::SensorNoise& noise, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Channels& channels, const Tensor& image, const ImageInfo& info);

op::Linear measureAndResolve(const op::Measured& measured, const Tensor& image,
                             const ImageInfo& info);

} // namespace auglens::libtorch
