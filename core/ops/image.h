#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace auglens {

inline constexpr int maxChannels = 4;
/// Limits on any image, read or computed. OpenCV's warps index a side with 16 bits.
inline constexpr std::int64_t maxPixels = std::int64_t{1} << 27;
inline constexpr int maxSide = 32766;

enum class DType : std::uint8_t { UInt8, UInt16, Float32, Float64 };
/// HW is one channel with no axis of its own.
enum class Layout : std::uint8_t { HW, HWC, CHW };
/// What Python would hold: a NumPy array or a torch tensor. Libraries accept one or the other.
enum class Storage : std::uint8_t { Array, Tensor };
enum class ColorOrder : std::uint8_t { Rgb, Bgr };

using PerChannel = std::array<float, maxChannels>;

constexpr PerChannel everyChannel(double value) {
    const auto single = static_cast<float>(value);
    return {single, single, single, single};
}

std::size_t bytesOf(DType dtype);
/// NumPy's name.
std::string_view nameOf(DType dtype);
std::optional<DType> dtypeNamed(std::string_view name);
std::string_view nameOf(Layout layout);
bool isFloat(DType dtype);
/// White by convention: 255, 65535 or 1.
float fullScale(DType dtype);

/// Calls `work` with a zero of the type that `dtype` names.
template <class Work>
void withTypeOf(DType dtype, const Work& work) {
    if (dtype == DType::UInt8)
        work(std::uint8_t{});
    else if (dtype == DType::UInt16)
        work(std::uint16_t{});
    else if (dtype == DType::Float32)
        work(0.0F);
    else
        work(0.0);
}

/// All that planning knows about an image.
struct ImageInfo {
    int height = 0;
    int width = 0;
    int channels = 3;
    DType dtype = DType::UInt8;
    Layout layout = Layout::HWC;
    Storage storage = Storage::Array;
    ColorOrder order = ColorOrder::Rgb;
    /// The values that stand for black and white. They follow every change of units, which lets
    /// a normalised tensor be shown as a picture and a second normalisation be noticed.
    PerChannel black = everyChannel(0);
    PerChannel white = everyChannel(255);

    /// An array as a decoder gives it: HW or HWC, with the type's conventional white.
    static ImageInfo of(int height, int width, int channels, DType dtype = DType::UInt8);

    std::vector<std::int64_t> shape() const;
    std::size_t byteCount() const;
    bool operator==(const ImageInfo&) const = default;
};

/// Throws std::length_error if a side is empty or the size is past the limits.
void requireSupportedSize(std::int64_t height, std::int64_t width);

/// A handle to pixels in host memory. Copies share the pixels, so an image is written only by the
/// code that has just made it, and may be read from any thread after that.
class Image {
public:
    Image() = default;
    /// Allocates contiguous, uninitialised pixels.
    explicit Image(const ImageInfo& info);
    /// Shares pixels that `owner` keeps alive.
    Image(const ImageInfo& info, const std::shared_ptr<void>& owner, void* first,
          std::size_t rowBytes);

    bool isNull() const { return !m_data; }
    const ImageInfo& info() const { return m_info; }
    std::byte* data() const { return m_data.get(); }
    std::size_t rowBytes() const { return m_rowBytes; }
    /// In CHW, the rows of all planes are numbered through.
    std::byte* row(std::size_t y) const { return data() + y * m_rowBytes; }
    double at(int y, int x, int channel) const;

    bool isContiguous() const;
    Image contiguous() const;
    /// A window onto the same pixels; not for CHW.
    Image region(int x, int y, int width, int height) const;
    /// The same bytes under another description.
    Image relabelled(const ImageInfo& info) const;

private:
    ImageInfo m_info;
    std::shared_ptr<std::byte> m_data;
    std::size_t m_rowBytes = 0;
};

} // namespace auglens
