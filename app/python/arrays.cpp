#include "app/python/arrays.h"

#include "core/backends/cpu/cpu_backend.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <cstring>

namespace auglens::python_module {
namespace {

nb::dlpack::dtype typeOf(DType dtype) {
    nb::dlpack::dtype type{};
    withTypeOf(dtype, [&]<class Type>(Type) { type = nb::dtype<Type>(); });
    return type;
}

template <class Owner>
nb::capsule capsuleOf(Owner owner) {
    return nb::capsule(new Owner(std::move(owner)),
                       [](void* held) noexcept { delete static_cast<Owner*>(held); });
}

template <class... Framework>
nb::object wrap(void* data, const std::vector<std::int64_t>& shape, DType dtype,
                const nb::capsule& owner, int device = nb::device::cpu::value, int index = 0) {
    const std::vector<std::size_t> lengths(shape.begin(), shape.end());
    return nb::ndarray<Framework...>(data, lengths.size(), lengths.data(), owner, nullptr,
                                     typeOf(dtype), device, index)
        .cast();
}

} // namespace

Image imageIn(const Pixels& array, std::string_view argument) {
    constexpr std::array all{DType::UInt8, DType::UInt16, DType::Float32, DType::Float64};
    const auto dtype = std::ranges::find(all, array.dtype(), typeOf);
    const std::vector<std::int64_t> shape(array.shape_ptr(), array.shape_ptr() + array.ndim());
    if (dtype == all.end())
        throw Error(fmt("“{}” must hold uint8, uint16, float32 or float64.", argument));
    if (shape.size() != 2 && (shape.size() != 3 || shape[2] < 1 || shape[2] > maxChannels))
        throw Error(fmt("“{}” must be H×W, or H×W×C with up to {} channels, but is {}.", argument,
                        maxChannels, shapeText(shape)));
    try {
        requireSupportedSize(shape[0], shape[1]);
    } catch (const std::length_error& error) {
        throw Error(fmt("“{}”: {}.", argument, error.what()));
    }
    const int channels = shape.size() == 3 ? static_cast<int>(shape[2]) : 1;
    ImageInfo info =
        ImageInfo::of(static_cast<int>(shape[0]), static_cast<int>(shape[1]), channels, *dtype);
    info.layout = shape.size() == 3 ? Layout::HWC : Layout::HW;
    const std::array strides{array.stride(0), array.stride(1), channels > 1 ? array.stride(2) : 1};
    const auto shared = [&](const ImageInfo& form) {
        return Image(form, std::make_shared<Pixels>(array), const_cast<void*>(array.data()),
                     strides[0] * bytesOf(*dtype));
    };
    if (strides[2] == 1 && strides[1] == channels && strides[0] >= shape[1] * channels)
        return shared(info);
    if (strides ==
        std::array<std::int64_t, 3>{shape[1], 1, shape[0] * shape[1]}) { // a tensor's planes
        ImageInfo planar = info;
        planar.layout = Layout::CHW;
        const Op interleave = op::Relayout{Layout::HWC};
        return cpuBackend()->runOne(shared(planar), {&interleave, 1});
    }
    Image copy(info);
    withTypeOf(*dtype, [&]<class Type>(Type) {
        auto* to = reinterpret_cast<Type*>(copy.data());
        for (int y = 0; y < info.height; ++y)
            for (int x = 0; x < info.width; ++x)
                for (int channel = 0; channel < channels; ++channel)
                    *to++ = static_cast<const Type*>(
                        array.data())[y * strides[0] + x * strides[1] + channel * strides[2]];
    });
    return copy;
}

nb::object arrayOf(const Image& image) {
    return wrap<nb::numpy>(image.data(), image.info().shape(), image.info().dtype,
                           capsuleOf(image));
}

nb::object arrayOf(const BatchTensor& tensor, int currentGpu) {
    if (tensor.device.starts_with("cuda"))
        return wrap<>(tensor.array->address(), tensor.shape, tensor.dtype, capsuleOf(tensor.array),
                      nb::device::cuda::value,
                      tensor.device.contains(':') ? std::stoi(tensor.device.substr(5))
                                                  : currentGpu);
    const HostArray host = tensor.array->download();
    return wrap<nb::numpy>(host.data.get(), host.shape, host.dtype, capsuleOf(host.data));
}

} // namespace auglens::python_module
