#pragma once

#include "core/ops/image.h"

#include <ATen/core/Tensor.h>
#include <ATen/ops/from_blob.h>

/// On a device every image is a float32 HWC tensor, whatever its ImageInfo says. That holds 8- and
/// 16-bit values exactly, and is the one type that every device computes in.
namespace auglens::libtorch {

using at::Tensor;

/// A copy of host values on the device of `like`.
template <class Values>
Tensor beside(const Tensor& like, const Values& values, std::size_t count) {
    using Type = typename Values::value_type;
    return at::from_blob(const_cast<Type*>(values.data()), {static_cast<std::int64_t>(count)},
                         at::TensorOptions(c10::CppTypeToScalarType<Type>::value))
        .to(like.device(), c10::CppTypeToScalarType<Type>::value, /*non_blocking=*/false,
            /*copy=*/true);
}

template <class Values>
Tensor beside(const Tensor& like, const Values& values) {
    return beside(like, values, values.size());
}

/// What OpenCV's saturating cast to `dtype` would leave.
inline Tensor saturated(const Tensor& values, DType dtype) {
    return isFloat(dtype) ? values : values.round().clamp_(0, fullScale(dtype));
}

} // namespace auglens::libtorch
