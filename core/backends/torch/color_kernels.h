#pragma once

#include "core/backends/torch/tensors.h"
#include "core/ops/op.h"

#include <span>

namespace auglens::libtorch {

// These take one op for an image, or one for each row of a batch of shape (images, pixels,
// channels). The ops of a batch differ only in their numbers.
Tensor kernel(std::span<const op::Linear> each, const Tensor& image, const ImageInfo& info);
Tensor kernel(std::span<const op::Tables> each, const Tensor& image, const ImageInfo& info);
Tensor kernel(std::span<const op::HsvTables> each, const Tensor& image, const ImageInfo& info);
Tensor kernel(std::span<const op::GreyBlend> each, const Tensor& image, const ImageInfo& info);
std::vector<op::Linear> measureAndResolve(std::span<const op::Measured> each, const Tensor& image,
                                          const ImageInfo& info);

Tensor kernel(const op::Curve& curve, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Mix& mix, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::HueTurn& turn, const Tensor& image, const ImageInfo& info);
/// Not for Principal, whose sign is OpenCV's own choice.
Tensor kernel(const op::Grey& grey, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::SensorNoise& noise, const Tensor& image, const ImageInfo& info);
Tensor kernel(const op::Channels& channels, const Tensor& image, const ImageInfo& info);

} // namespace auglens::libtorch
