#pragma once

#include "core/ops/image.h"

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>

#include <span>

/// On a device every image is a float32 HWC tensor, whatever its ImageInfo says. That holds 8- and
/// 16-bit values exactly, and is the one type that every device computes in.
namespace auglens::libtorch {

using at::Tensor;

/// A copy of a host tensor. To CUDA it goes through pinned memory, so that the host need not wait
/// for the work that is queued.
inline Tensor sent(const Tensor& host, const at::Device& device) {
    if (!device.is_cuda())
        return host.to(device, host.scalar_type(), /*non_blocking=*/false, /*copy=*/true);
    return at::empty(host.sizes(), host.options().pinned_memory(true))
        .copy_(host)
        .to(device, /*non_blocking=*/true);
}

/// A copy of host values on the device of `like`.
template <class Values>
Tensor beside(const Tensor& like, const Values& values, std::size_t count) {
    using Type = typename Values::value_type;
    return sent(at::from_blob(const_cast<Type*>(values.data()), {static_cast<std::int64_t>(count)},
                              at::TensorOptions(c10::CppTypeToScalarType<Type>::value)),
                like.device());
}

template <class Values>
Tensor beside(const Tensor& like, const Values& values) {
    return beside(like, values, values.size());
}

/// `count` numbers of each op, shaped to go with the rows of a batch.
template <class Kind, class Get>
Tensor numbersOf(std::span<const Kind> each, const Tensor& like, int count, const Get& get) {
    std::vector<float> numbers;
    for (const Kind& op : each)
        for (int index = 0; index < count; ++index)
            numbers.push_back(static_cast<float>(get(op, index)));
    return beside(like, numbers).view({-1, 1, count});
}

/// An image or a batch as (images, height, width, channels).
inline Tensor asImages(const Tensor& batch, const ImageInfo& info) {
    return batch.reshape({-1, info.height, info.width, info.channels});
}

/// From (channels, pixels), those at `places`, as (channels, ...).
inline Tensor gathered(const Tensor& planes, const Tensor& places) {
    return planes.gather(1, places.reshape({1, -1}).expand({planes.size(0), -1}))
        .unflatten(1, places.sizes());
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
    return sent(at::from_blob(field.data(), {info.height, info.width, info.channels}, at::kFloat),
                like.device());
}

/// a * b + c with one rounding, as OpenCV's vector code has it. MPS has no doubles to do that in,
/// so it may differ by one level in a few values.
inline Tensor fusedMulAdd(const Tensor& a, const Tensor& b, const Tensor& c) {
    const at::ScalarType wide = a.is_mps() ? at::kFloat : at::kDouble;
    return c.to(wide).addcmul(a.to(wide), b.to(wide)).to(at::kFloat);
}

} // namespace auglens::libtorch
