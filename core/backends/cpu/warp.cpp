// The linear affine warp of 8-bit colour with a constant border, in OpenCV 5's float arithmetic.
// A stretch of a row goes through three passes, because vector gathers are slower than plain loads.

#include "core/backends/cpu/bands.h"
#include "core/backends/cpu/windowed.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backends/cpu/warp.cpp"
#include <hwy/foreach_target.h> // IWYU pragma: keep
#include <hwy/highway.h>

#include "core/backends/cpu/plane_kernels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace auglens::cpu::HWY_NAMESPACE {
namespace {

constexpr int stretch = 256;
/// Pixels are taken in runs of this many, which is a multiple of any vector's lanes.
constexpr int run = 16;
using RunFloats = hn::CappedTag<float, run>;
using RunInts = hn::RebindToSigned<RunFloats>;
using RunWords = hn::RebindToUnsigned<RunFloats>;

enum class Place : std::uint8_t { Inside, Edge, Outside };

class Warper {
public:
    Warper(const op::Warp& warp, const Image& input)
        : m_input(input), m_width(input.info().width), m_height(input.info().height) {
        const op::Affine m = static_cast<const op::Affine&>(warp.matrix).inverse();
        std::ranges::transform(std::array{m.xx, m.xy, m.x0, m.yx, m.yy, m.y0}, m_matrix.begin(),
                               [](double each) { return static_cast<float>(each); });
        for (int channel = 0; channel < 3; ++channel)
            m_fill[channel] = cv::saturate_cast<std::uint8_t>(warp.fill[channel]);
    }

    void operator()(int x, int y, int count, std::uint8_t* to) {
        locate(x, y, count);
        fetch(count);
        blend(count);
        const int done =
            copyTriples<Direction::Store>(to, m_planes[0], m_planes[1], m_planes[2], count);
        for (int channel = 0; channel < 3; ++channel)
            copyPlane<Direction::Store>(to + 3 * done + channel, 3, m_planes[channel] + done,
                                        count - done);
    }

private:
    void locate(int x, int y, int count) {
        const RunFloats floats;
        const RunInts ints;
        const int lanes = static_cast<int>(hn::Lanes(floats));
        const auto row = static_cast<float>(y);
        const auto across = hn::Set(floats, std::fma(row, m_matrix[1], m_matrix[2]));
        const auto down = hn::Set(floats, std::fma(row, m_matrix[4], m_matrix[5]));
        const auto axis = [&](auto columns, float step, auto origin, float* shares,
                              int* cells) HWY_ATTR {
            const auto position = hn::Clamp(fusedMulAdd(columns, hn::Set(floats, step), origin),
                                            hn::Set(floats, -2), hn::Set(floats, maxSide + 1));
            const auto cell = hn::Floor(position);
            hn::Store(hn::Sub(position, cell), floats, shares);
            hn::Store(hn::ConvertInRangeTo(ints, cell), ints, cells);
            return hn::BitCast(RunWords(), hn::ConvertInRangeTo(ints, cell));
        };
        for (int i = 0; i < (count + run - 1) / run * run; i += lanes) {
            const auto columns =
                hn::Add(hn::Iota(floats, 0), hn::Set(floats, static_cast<float>(x + i)));
            const auto left = axis(columns, m_matrix[0], across, m_rightShares + i, m_columns + i);
            const auto top = axis(columns, m_matrix[3], down, m_lowerShares + i, m_rows + i);
            hn::Store(hn::Add(hn::Mul(top, hn::Set(RunWords(), m_input.rowBytes())),
                              hn::Add(left, hn::Add(left, left))),
                      RunWords(), m_offsets + i);
        }
    }

    /// Along a straight line, the two ends tell.
    Place placeOf(int first) const {
        const auto [left, right] = std::minmax(m_columns[first], m_columns[first + run - 1]);
        const auto [top, bottom] = std::minmax(m_rows[first], m_rows[first + run - 1]);
        if (left >= 0 && top >= 0 && right < m_width - 2 &&
            bottom < m_height - 1) // 8 bytes are read
            return Place::Inside;
        return right < -1 || bottom < -1 || left >= m_width || top >= m_height ? Place::Outside
                                                                               : Place::Edge;
    }

    void fetchPair(int x, int y, std::uint32_t* to) const {
        const auto pixelAt = [&](int column) {
            const bool isInside = column >= 0 && column < m_width && y >= 0 && y < m_height;
            const std::uint8_t* at =
                isInside ? reinterpret_cast<const std::uint8_t*>(m_input.row(y)) + 3 * column
                         : m_fill.data();
            return std::uint64_t{at[0]} | at[1] << 8 | at[2] << 16;
        };
        std::uint64_t pair = 0;
        if (x >= 0 && x < m_width - 2 && y >= 0 && y < m_height)
            std::memcpy(&pair, m_input.row(y) + 3 * x, 8);
        else
            pair = pixelAt(x) | pixelAt(x + 1) << 24;
        std::memcpy(to, &pair, 8);
    }

    void fetch(int count) {
        const std::byte* const pixels = m_input.data();
        const std::size_t step = m_input.rowBytes();
        for (int first = 0; first < count; first += run) {
            const Place place = m_places[first / run] = placeOf(first);
            if (place == Place::Inside) {
                HWY_UNROLL(16)
                for (int i = first; i < first + run; ++i) {
                    const std::byte* at = pixels + m_offsets[i];
                    std::memcpy(m_upper + 2 * i, at, 8);
                    std::memcpy(m_lower + 2 * i, at + step, 8);
                }
            } else if (place == Place::Edge) {
                for (int i = first; i < first + run; ++i) {
                    fetchPair(m_columns[i], m_rows[i], m_upper + 2 * i);
                    fetchPair(m_columns[i], m_rows[i] + 1, m_lower + 2 * i);
                }
            }
        }
    }

    void blend(int count) {
        const RunFloats floats;
        const RunWords words;
        const hn::Rebind<std::uint8_t, RunFloats> bytes;
        const auto between = [](auto from, auto to, auto share)
                                 HWY_ATTR { return fusedMulAdd(share, hn::Sub(to, from), from); };
        for (int i = 0; i < count; i += static_cast<int>(hn::Lanes(floats))) {
            if (m_places[i / run] == Place::Outside) {
                for (int channel = 0; channel < 3; ++channel)
                    hn::Store(hn::Set(bytes, m_fill[channel]), bytes, m_planes[channel] + i);
                continue;
            }
            hn::Vec<RunWords> upperFirst, upperSecond, lowerFirst, lowerSecond;
            hn::LoadInterleaved2(words, m_upper + 2 * i, upperFirst, upperSecond);
            hn::LoadInterleaved2(words, m_lower + 2 * i, lowerFirst, lowerSecond);
            const auto right = hn::Load(floats, m_rightShares + i);
            const auto lower = hn::Load(floats, m_lowerShares + i);
            HWY_UNROLL(3)
            for (int channel = 0; channel < 3; ++channel) {
                const auto along = [&](auto first, auto second) HWY_ATTR {
                    return between(
                        quarterOf(first, channel),
                        channel == 0 ? quarterOf(first, 3) : quarterOf(second, channel - 1), right);
                };
                const auto value =
                    between(along(upperFirst, upperSecond), along(lowerFirst, lowerSecond), lower);
                hn::Store(hn::TruncateTo(bytes, hn::BitCast(words, roundedSmall(value))), bytes,
                          m_planes[channel] + i);
            }
        }
    }

    const Image& m_input;
    int m_width;
    int m_height;
    std::array<float, 6> m_matrix{};
    std::array<std::uint8_t, 3> m_fill{};
    std::array<Place, stretch / run> m_places{};
    // NOLINTBEGIN(modernize-avoid-c-arrays)
    HWY_ALIGN_MAX int m_columns[stretch]{};
    HWY_ALIGN_MAX int m_rows[stretch]{};
    HWY_ALIGN_MAX std::uint32_t m_offsets[stretch]{};
    HWY_ALIGN_MAX float m_rightShares[stretch]{};
    HWY_ALIGN_MAX float m_lowerShares[stretch]{};
    /// For each pixel, the 6 bytes of two neighbours and 2 more.
    HWY_ALIGN_MAX std::uint32_t m_upper[2 * stretch]{};
    HWY_ALIGN_MAX std::uint32_t m_lower[2 * stretch]{};
    HWY_ALIGN_MAX std::uint8_t m_planes[3][stretch]{};
    // NOLINTEND(modernize-avoid-c-arrays)
};

HWY_FLATTEN void warpRows(const op::Warp& warp, const Image& input, const op::Crop& window,
                          const Image& output, int begin, int end) {
    Warper warper(warp, input);
    for (int y = begin; y < end; ++y)
        for (int x = 0; x < window.width; x += stretch)
            warper(window.x + x, window.y + y, std::min(stretch, window.width - x),
                   reinterpret_cast<std::uint8_t*>(output.row(y)) + 3 * x);
}

} // namespace
} // namespace auglens::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace auglens::cpu {

HWY_EXPORT(warpRows);

Image runInWindow(const op::Warp& warp, const Image& input, const op::Crop& window) {
    ImageInfo info = input.info();
    const op::Affine back = static_cast<const op::Affine&>(warp.matrix).inverse();
    const bool isTame = std::abs(back.xx) + std::abs(back.xy) + std::abs(back.x0) +
                            std::abs(back.yx) + std::abs(back.yy) + std::abs(back.y0) <
                        1e9;
    if (info.dtype != DType::UInt8 || info.channels != 3 || !warp.matrix.isAffine() || !isTame ||
        input.rowBytes() * info.height > UINT32_MAX ||
        warp.interpolation != op::Interpolation::Linear || warp.border != op::Border::Constant)
        return {};
    info.width = window.width;
    info.height = window.height;
    Image output(info);
    inBands(output, output, [&](int begin, int end) {
        HWY_DYNAMIC_DISPATCH(warpRows)(warp, input, window, output, begin, end);
    });
    return output;
}

} // namespace auglens::cpu
#endif
