#include "core/backends/torch/transfer.h"

#include "core/support/parallel.h"

#include <cstring>

namespace auglens::libtorch {
namespace {

/// A view of the image's own memory, in HWC order whatever its layout.
Tensor hostView(const Image& image) {
    const ImageInfo& info = image.info();
    const auto row = static_cast<std::int64_t>(image.rowBytes() / bytesOf(info.dtype));
    using Strides = std::array<std::int64_t, 3>;
    return at::from_blob(image.data(), {info.height, info.width, info.channels},
                         info.layout == Layout::CHW ? Strides{row, 1, row * info.height}
                                                    : Strides{row, info.channels, 1},
                         at::TensorOptions(scalarTypeOf(info.dtype)));
}

/// Bytes cross the bus as bytes. Devices may lack uint16 and float64, so the host converts those.
at::ScalarType travelsAs(DType dtype) {
    return dtype == DType::UInt8 ? at::kByte : at::kFloat;
}

bool isPacked(const ImageInfo& info) {
    return info.dtype == DType::UInt8 && info.layout != Layout::CHW;
}

} // namespace

at::ScalarType scalarTypeOf(DType dtype) {
    return std::array{at::kByte, at::kUInt16, at::kFloat, at::kDouble}[static_cast<int>(dtype)];
}

std::vector<Tensor> onDevice(std::span<const Image> images, const at::Device& device) {
    // Pictures of bytes travel as one, because starting a transfer costs more than a picture does.
    std::vector<std::int64_t> starts{0};
    for (const Image& image : images)
        starts.push_back(starts.back() + static_cast<std::int64_t>(isPacked(image.info())
                                                                       ? image.info().byteCount()
                                                                       : 0));
    Tensor packed;
    if (starts.back() > 0) {
        packed = at::empty({starts.back()},
                           at::TensorOptions(at::kByte).pinned_memory(device.is_cuda()));
        forEachInParallel(
            images.size(), [&, bytes = packed.data_ptr<std::uint8_t>()](std::size_t index) {
                const ImageInfo& info = images[index].info();
                const std::size_t length = std::size_t{1} * info.width * info.channels;
                for (int y = 0; y < info.height && isPacked(info); ++y)
                    std::memcpy(bytes + starts[index] + y * length, images[index].row(y), length);
            });
        packed = packed.to(device, /*non_blocking=*/device.is_cuda()).to(at::kFloat);
    }

    std::vector<Tensor> tensors;
    for (const Image& image : images) {
        const ImageInfo& info = image.info();
        if (isPacked(info)) {
            tensors.push_back(packed.as_strided({info.height, info.width, info.channels},
                                                {info.width * info.channels, info.channels, 1},
                                                starts[tensors.size()]));
        } else {
            const Tensor host = hostView(image).to(travelsAs(info.dtype));
            tensors.push_back((device.is_cpu() ? host : sent(host, device)).to(at::kFloat));
        }
    }
    return tensors;
}

Image download(const Tensor& tensor, const ImageInfo& info) {
    Image image(info);
    Tensor target = hostView(image);
    const Tensor source = tensor.to(travelsAs(info.dtype));
    target.copy_(source.scalar_type() == target.scalar_type() ? source : source.cpu());
    return image;
}

} // namespace auglens::libtorch
