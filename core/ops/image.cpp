#include "core/ops/image.h"

#include "core/ops/buffer_pool.h"

#include <cstring>
#include <stdexcept>
#include <string>

namespace auglens {
namespace {

std::size_t packedRowBytes(const ImageInfo& info) {
    const std::size_t perPixel = info.layout == Layout::CHW ? 1 : info.channels;
    return perPixel * info.width * bytesOf(info.dtype);
}

} // namespace

std::size_t bytesOf(DType dtype) {
    return std::size_t{1} << static_cast<int>(dtype);
}

std::string_view nameOf(DType dtype) {
    constexpr std::array names{"uint8", "uint16", "float32", "float64"};
    return names[static_cast<int>(dtype)];
}

std::optional<DType> dtypeNamed(std::string_view name) {
    for (const DType dtype : {DType::UInt8, DType::UInt16, DType::Float32, DType::Float64})
        if (nameOf(dtype) == name)
            return dtype;
    return std::nullopt;
}

std::string_view nameOf(Layout layout) {
    constexpr std::array names{"HW", "HWC", "CHW"};
    return names[static_cast<int>(layout)];
}

bool isFloat(DType dtype) {
    return dtype == DType::Float32 || dtype == DType::Float64;
}

float fullScale(DType dtype) {
    if (isFloat(dtype))
        return 1;
    return dtype == DType::UInt8 ? 255 : 65535;
}

ImageInfo ImageInfo::of(int height, int width, int channels, DType dtype) {
    return {.height = height,
            .width = width,
            .channels = channels,
            .dtype = dtype,
            .layout = channels == 1 ? Layout::HW : Layout::HWC,
            .white = everyChannel(fullScale(dtype))};
}

std::vector<std::int64_t> ImageInfo::shape() const {
    if (layout == Layout::HW)
        return {height, width};
    if (layout == Layout::HWC)
        return {height, width, channels};
    return {channels, height, width};
}

std::size_t ImageInfo::byteCount() const {
    return bytesOf(dtype) * height * width * channels;
}

void requireSupportedSize(std::int64_t height, std::int64_t width) {
    const auto size = [&] { return std::to_string(width) + "x" + std::to_string(height); };
    if (height < 1 || width < 1)
        throw std::length_error("a size of " + size() + " holds no pixels");
    if (height > maxSide || width > maxSide || height * width > maxPixels)
        throw std::length_error("a size of " + size() + " is past the limit of " +
                                std::to_string(maxPixels) + " pixels and " +
                                std::to_string(maxSide) + " per side");
}

Image::Image(const ImageInfo& info)
    : m_info(info), m_data(allocateBuffer(info.byteCount())), m_rowBytes(packedRowBytes(info)) {}

Image::Image(const ImageInfo& info, const std::shared_ptr<void>& owner, void* first,
             std::size_t rowBytes)
    : m_info(info), m_data(owner, static_cast<std::byte*>(first)), m_rowBytes(rowBytes) {}

double Image::at(int y, int x, int channel) const {
    const bool planar = m_info.layout == Layout::CHW;
    const std::byte* line = row(planar ? channel * m_info.height + y : y);
    const int index = planar ? x : x * m_info.channels + channel;
    switch (m_info.dtype) {
    case DType::UInt8:
        return reinterpret_cast<const std::uint8_t*>(line)[index];
    case DType::UInt16:
        return reinterpret_cast<const std::uint16_t*>(line)[index];
    case DType::Float32:
        return reinterpret_cast<const float*>(line)[index];
    case DType::Float64:
        break;
    }
    return reinterpret_cast<const double*>(line)[index];
}

bool Image::isContiguous() const {
    return m_rowBytes == packedRowBytes(m_info);
}

Image Image::contiguous() const {
    if (isContiguous())
        return *this;
    Image copy(m_info);
    for (std::size_t y = 0; y < m_info.byteCount() / copy.rowBytes(); ++y)
        std::memcpy(copy.row(y), row(y), copy.rowBytes());
    return copy;
}

Image Image::region(int x, int y, int width, int height) const {
    ImageInfo info = m_info;
    info.width = width;
    info.height = height;
    return {info, m_data, row(y) + bytesOf(info.dtype) * info.channels * x, m_rowBytes};
}

Image Image::relabelled(const ImageInfo& info) const {
    return {info, m_data, data(), m_rowBytes};
}

} // namespace auglens
