// The image goes through in tiles that fit the first-level cache: each is split into planes, taken
// through every step, and written out in the final layout.

#include "core/backends/cpu/pointwise_pass.h"

#include "core/backends/cpu/cpu_backend.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backends/cpu/pointwise_pass.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "core/backends/cpu/look_up-inl.h"
#include "core/backends/cpu/plane_kernels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace auglens::cpu::HWY_NAMESPACE {
namespace {

/// The values of one tile. 8-bit values are in `bytes`, all others in `floats`.
class Tile {
public:
    void load(const Image& image, int y, int x, int count) {
        const ImageInfo& info = image.info();
        m_count = count;
        m_channels = info.channels;
        m_inBytes = info.dtype == DType::UInt8;
        transfer<Direction::Load>(image, y, x);
    }

    void store(const Image& image, int y, int x) { transfer<Direction::Store>(image, y, x); }

    void mirror() {
        for (int channel = 0; channel < m_channels; ++channel)
            m_inBytes ? reverse(m_bytes[channel], m_count) : reverse(m_floats[channel], m_count);
    }

    void operator()(const ByteTables& tables) {
        for (int channel = 0; channel < m_channels; ++channel)
            lookUp(tables[channel], m_bytes[channel], m_count);
    }

    void operator()(const op::HsvTables& tables) {
        static const op::Table identity = op::identityTable();
        const bool isRgb = tables.order == ColorOrder::Rgb;
        std::uint8_t* first = m_bytes[isRgb ? 0 : 2];
        std::uint8_t* third = m_bytes[isRgb ? 2 : 0];
        rgbToHsv(first, m_bytes[1], third, m_count);
        if (tables.hue != identity)
            lookUp(tables.hue, first, m_count);
        if (tables.saturation != identity)
            lookUp(tables.saturation, m_bytes[1], m_count);
        if (tables.value != identity)
            lookUp(tables.value, third, m_count);
        hsvToRgb(first, m_bytes[1], third, m_count);
    }

    void operator()(const op::GreyBlend& blend) {
        if (blend.truncates)
            blendWithTruncatedGrey(m_bytes[0], m_bytes[1], m_bytes[2], blend.colour, m_count);
        else
            blendWithGrey(m_bytes[0], m_bytes[1], m_bytes[2], blend.colour, blend.bias, m_count);
    }

    void operator()(const op::Channels& channels) {
        if (m_inBytes)
            reorder(m_bytes, channels.source);
        else
            reorder(m_floats, channels.source);
        m_channels = static_cast<int>(channels.source.size());
    }

    void operator()(const op::Linear& linear) {
        for (int channel = 0; channel < m_channels; ++channel) {
            if (m_inBytes)
                mapLinear(linear, channel, m_bytes[channel], m_floats[channel], m_count);
            else
                mapLinear(linear, channel, m_floats[channel], m_floats[channel], m_count);
            if (linear.dtype == DType::UInt8)
                narrow(m_floats[channel], m_bytes[channel], m_count);
        }
        m_inBytes = linear.dtype == DType::UInt8;
    }

    /// The last step and the store in one, which is how most tensors are made. Returns false, and
    /// does nothing, where that is not possible.
    bool mapIntoPlanes(const op::Linear& linear, const Image& image, int y, int x) const {
        const ImageInfo& info = image.info();
        if (!m_inBytes || info.dtype != DType::Float32 || info.layout != Layout::CHW ||
            m_count % floatLanes() != 0)
            return false;
        for (int channel = 0; channel < m_channels; ++channel)
            mapLinear(linear, channel, m_bytes[channel],
                      reinterpret_cast<float*>(image.row(channel * info.height + y)) + x, m_count);
        return true;
    }

private:
    template <class Held>
    using Planes = Held[maxChannels][tilePixels]; // NOLINT(modernize-avoid-c-arrays)

    template <class Held>
    void reorder(Planes<Held>& planes, const std::vector<int>& source) const {
        Planes<Held> before;
        std::memcpy(before, planes, sizeof(planes[0]) * m_channels);
        for (std::size_t channel = 0; channel < source.size(); ++channel)
            std::memcpy(planes[channel], before[source[channel]], sizeof(Held) * m_count);
    }

    template <Direction direction>
    void transfer(const Image& image, int y, int x) {
        switch (image.info().dtype) {
        case DType::UInt8:
            return transferAs<direction, std::uint8_t>(image, y, x, m_bytes);
        case DType::UInt16:
            return transferAs<direction, std::uint16_t>(image, y, x, m_floats);
        case DType::Float32:
            return transferAs<direction, float>(image, y, x, m_floats);
        case DType::Float64:
            return transferAs<direction, double>(image, y, x, m_floats);
        }
    }

    template <Direction direction, class Stored, class Held>
    void transferAs(const Image& image, int y, int x, Planes<Held>& planes) const {
        const ImageInfo& info = image.info();
        const auto at = [&](int row, int offset) {
            return reinterpret_cast<Stored*>(image.row(row)) + offset;
        };
        if (info.layout == Layout::CHW || m_channels == 1) {
            for (int channel = 0; channel < m_channels; ++channel)
                copyPlane<direction>(at(channel * info.height + y, x), 1, planes[channel], m_count);
            return;
        }
        Stored* pixels = at(y, x * m_channels);
        int done = 0;
        if constexpr (std::is_same_v<Stored, Held>)
            if (m_channels == 3)
                done = copyTriples<direction>(pixels, planes[0], planes[1], planes[2], m_count);
        for (int channel = 0; channel < m_channels; ++channel)
            copyPlane<direction>(pixels + done * m_channels + channel, m_channels,
                                 planes[channel] + done, m_count - done);
    }

    // Zeroed, because the kernels also compute the lanes past a short tile's end.
    HWY_ALIGN_MAX Planes<std::uint8_t> m_bytes{};
    HWY_ALIGN_MAX Planes<float> m_floats{};
    int m_count = 0;
    int m_channels = 0;
    bool m_inBytes = true;
};

/// The one table that is all there is to do for every value; else null.
const op::Table* soleTable(const ImageInfo& input, const ImageInfo& output,
                           std::span<const PointwiseStep> steps) {
    const auto* tables = steps.size() == 1 ? std::get_if<ByteTables>(steps.data()) : nullptr;
    const bool isSole = tables && input.layout != Layout::CHW && output.layout != Layout::CHW &&
                        std::count(tables->begin(), tables->begin() + input.channels,
                                   tables->front()) == input.channels;
    return isSole ? tables->data() : nullptr;
}

void runTiles(const Image& input, const Image& output, std::span<const PointwiseStep> steps,
              int first, int last, const op::Flip& mirrors) {
    const int width = input.info().width;
    const bool rowsAdjoin = input.isContiguous() && !mirrors.columns && !mirrors.rows;
    const auto* closing = steps.empty() ? nullptr : std::get_if<op::Linear>(&steps.back());
    const op::Table* table =
        mirrors.columns ? nullptr : soleTable(input.info(), output.info(), steps);
    const int longest = table ? INT_MAX / maxChannels : tilePixels;
    Tile tile;
    for (int pixel = first; pixel < last;) {
        const int y = pixel / width;
        const int x = pixel % width;
        const int count = std::min({longest, last - pixel, rowsAdjoin ? longest : width - x});
        const int row = mirrors.rows ? input.info().height - 1 - y : y;
        pixel += count;
        if (const int channels = input.info().channels; table) {
            lookUp(*table, reinterpret_cast<const std::uint8_t*>(input.row(row)) + x * channels,
                   reinterpret_cast<std::uint8_t*>(output.row(y)) + x * channels, count * channels);
            continue;
        }
        tile.load(input, row, mirrors.columns ? width - x - count : x, count);
        if (mirrors.columns)
            tile.mirror();
        for (const PointwiseStep& step : steps.first(steps.size() - (closing ? 1 : 0)))
            std::visit(tile, step);
        if (!closing || !tile.mapIntoPlanes(*closing, output, y, x)) {
            if (closing)
                tile(*closing);
            tile.store(output, y, x);
        }
    }
}

const char* targetName() {
    if (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3)
        return "AVX-512"; // Highway calls it AVX3
    return hwy::TargetName(HWY_TARGET);
}

} // namespace
} // namespace auglens::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace auglens {
namespace cpu {

HWY_EXPORT(runTiles);
HWY_EXPORT(targetName);

void runPointwise(const Image& input, const Image& output, std::span<const PointwiseStep> steps,
                  int first, int last, const op::Flip& mirrors) {
    HWY_DYNAMIC_DISPATCH(runTiles)(input, output, steps, first, last, mirrors);
}

} // namespace cpu

std::string simdTarget() {
    using namespace cpu;
    return HWY_DYNAMIC_DISPATCH(targetName)();
}

} // namespace auglens
#endif
