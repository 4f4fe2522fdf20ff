#pragma once

#include "core/backends/torch/tensors.h"

#include <vector>

/// Images on their way to a device and back.
namespace auglens::libtorch {

at::ScalarType scalarTypeOf(DType dtype);

std::vector<Tensor> onDevice(std::span<const Image> images, const at::Device& device);
Image download(const Tensor& tensor, const ImageInfo& info);

} // namespace auglens::libtorch
