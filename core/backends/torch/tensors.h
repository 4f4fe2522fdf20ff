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

/// The same values, each channel's together in memory, which vectorises work on whole channels.
inline Tensor planar(const Tensor& image) {
    return image.permute({2, 0, 1}).contiguous().permute({1, 2, 0});
}

/// What OpenCV's saturating cast to `dtype` would leave.
inline Tensor saturated(const Tensor& values, DType dtype) {
    return isFloat(dtype) ? values : values.round().clamp_(0, fullScale(dtype));
}

/// Clipped to the type's range, and cast as NumPy and PyTorch do.
inline Tensor truncated(const Tensor& values, DType dtype) {
    Tensor clipped = values.clamp(0, fullScale(dtype));
    return isFloat(dtype) ? clipped : clipped.trunc_();
}

/// A copy of a contiguous float32 image on the device of `like`.
inline Tensor fieldBeside(const Tensor& like, const Image& field) {
    const ImageInfo& info = field.info();
    return at::from_blob(field.data(), {info.height, info.width, info.channels}, at::kFloat)
        .to(like.device(), at::kFloat, /*non_blocking=*/false, /*copy=*/true);
}

/// a * b + c with one rounding, as OpenCV's vector code has it. MPS has no doubles to do that in,
/// so it may differ by one level in a few values.
inline Tensor fusedMulAdd(const Tensor& a, const Tensor& b, const Tensor& c) {
    const at::ScalarType wide = a.is_mps() ? at::kFloat : at::kDouble;
    return c.to(wide).addcmul(a.to(wide), b.to(wide)).to(at::kFloat);
}

} // namespace auglens::libtorch
