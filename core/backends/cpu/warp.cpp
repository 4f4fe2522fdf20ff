// The linear affine warp of 8-bit colour with a constant border, in OpenCV 5's float arithmetic.
// A stretch of a row goes through three short passes, which overlap better than one long one.

#include "core/backends/cpu/bands.h"
#include "core/backends/cpu/windowed.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backends/cpu/warp.cpp"
#include <hwy/cache_control.h>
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
using RunBytes = hn::Repartition<std::uint8_t, RunFloats>;
/// What one shuffle reaches, and so what is read for each pair of neighbours.
constexpr int block = 16;

enum class Place : std::uint8_t { Inside, Edge, Outside };

/// Each block is read from the offset of its first word. Plain loads beat the gather instructions.
template <class Tag>
hn::Vec<Tag> gatherBlocks(Tag tag, const std::uint8_t* from, const std::uint32_t* offsets) {
    if constexpr (hn::MaxLanes(tag) <= block) {
        return hn::LoadU(tag, from + *offsets);
    } else {
        const hn::Half<Tag> half;
        return hn::Combine(tag, gatherBlocks(half, from, offsets + hn::Lanes(half) / 4),
                           gatherBlocks(half, from, offsets));
    }
}

/// Joins the first 12 bytes of each block, and writes 4 more past them.
template <class Tag>
void storeTriples(Tag tag, hn::Vec<Tag> blocks, std::uint8_t* to) {
    if constexpr (hn::MaxLanes(tag) <= block) {
        hn::StoreU(blocks, tag, to);
    } else {
        const hn::Half<Tag> half;
        storeTriples(half, hn::LowerHalf(half, blocks), to);
        storeTriples(half, hn::UpperHalf(half, blocks), to + hn::Lanes(half) / 4 * 3);
    }
}

class Warper {
public:
    Warper(const op::Warp& warp, const Image& input, const op::Pad& margin)
        : m_pixels(reinterpret_cast<const std::uint8_t*>(input.data())), m_step(input.rowBytes()),
          m_width(input.info().width), m_height(input.info().height), m_left(margin.left),
          m_top(margin.top) {
        const op::Affine m = static_cast<const op::Affine&>(warp.matrix).inverse();
        std::ranges::transform(std::array{m.xx, m.xy, m.x0, m.yx, m.yy, m.y0}, m_matrix.begin(),
                               [](double each) { return static_cast<float>(each); });
        for (std::size_t i = 0; i < m_fill.size(); ++i)
            m_fill[i] = cv::saturate_cast<std::uint8_t>(warp.fill[i % 3]);
    }

    void operator()(int x, int y, int count, std::uint8_t* to) {
        const auto row = static_cast<float>(y);
        m_across = std::fma(row, m_matrix[1], m_matrix[2]);
        m_down = std::fma(row, m_matrix[4], m_matrix[5]);
        Cell start = cellAt(x);
        for (int first = 0; first < count; first += run) {
            const Cell end = cellAt(x + first + run);
            m_places[first / run] = placeOf(std::exchange(start, end), end);
            if (m_places[first / run] != Place::Outside)
                locate(x, first);
        }
        for (int first = 0; first < count; first += run) {
            if (m_places[first / run] == Place::Inside) {
                // The processor does not foresee reads along a slanted line.
                for (const int i : {first, first + run / 2})
                    hwy::Prefetch(m_pixels +
                                  std::min(m_offsets[i] + 4 * m_step, (m_height - 1) * m_step));
                fetch(m_pixels, m_step, first);
            } else if (m_places[first / run] == Place::Edge) {
                fetchAtEdge(x, first);
            }
        }
        for (int first = 0; first < count; first += run) {
            if (m_places[first / run] == Place::Outside)
                std::memcpy(m_result + 3 * first, m_fill.data(), m_fill.size());
            else
                blend(first);
        }
        std::memcpy(to, m_result, 3 * count);
    }

private:
    /// The upper left of the four input pixels around a position.
    struct Cell {
        int x;
        int y;
    };

    Cell cellAt(int x) const {
        const auto axis = [x](float step, float origin) {
            return static_cast<int>(std::floor(
                std::clamp(std::fma(static_cast<float>(x), step, origin), -2.0F, maxSide + 1.0F)));
        };
        return {axis(m_matrix[0], m_across) - m_left, axis(m_matrix[3], m_down) - m_top};
    }

    bool canReadBlock(int x) const { return x >= 0 && 3 * x + block <= 3 * m_width; }

    /// Along a straight line, the two ends tell.
    Place placeOf(Cell start, Cell end) const {
        const auto [left, right] = std::minmax(start.x, end.x);
        const auto [top, bottom] = std::minmax(start.y, end.y);
        if (left >= 0 && canReadBlock(right) && top >= 0 && bottom < m_height - 1)
            return Place::Inside;
        return right < -1 || bottom < -1 || left >= m_width || top >= m_height ? Place::Outside
                                                                               : Place::Edge;
    }

    /// The offsets mean nothing for pixels outside the input.
    void locate(int x, int first) {
        const RunFloats floats;
        const RunWords words;
        const auto axis = [&](auto columns, float step, float origin, float* shares) HWY_ATTR {
            const auto position =
                fusedMulAdd(columns, hn::Set(floats, step), hn::Set(floats, origin));
            const auto cell = hn::Floor(position);
            hn::Store(hn::Sub(position, cell), floats, shares);
            return hn::BitCast(words, hn::ConvertInRangeTo(RunInts(), cell));
        };
        for (int i = first; i < first + run; i += static_cast<int>(hn::Lanes(floats))) {
            const auto columns =
                hn::Add(hn::Iota(floats, 0), hn::Set(floats, static_cast<float>(x + i)));
            const auto left = axis(columns, m_matrix[0], m_across, m_rightShares + i);
            const auto top = axis(columns, m_matrix[3], m_down, m_lowerShares + i);
            hn::Store(hn::Sub(hn::Add(hn::Mul(top, hn::Set(words, m_step)),
                                      hn::Add(left, hn::Add(left, left))),
                              hn::Set(words, m_top * m_step + 3 * m_left)),
                      words, m_offsets + i);
        }
    }

    void fetchPair(int x, int y, std::uint8_t* to) const {
        const bool hasRow = y >= 0 && y < m_height;
        if (hasRow && canReadBlock(x)) {
            std::memcpy(to, m_pixels + y * m_step + 3 * x, block);
            return;
        }
        for (const int column : {x, x + 1})
            std::memcpy(to + 3 * (column - x),
                        hasRow && column >= 0 && column < m_width
                            ? m_pixels + y * m_step + 3 * column
                            : m_fill.data(),
                        3);
    }

    void fetchAtEdge(int x, int first) {
        for (int i = 0; i < run; ++i) {
            const Cell cell = cellAt(x + first + i);
            fetchPair(cell.x, cell.y, m_edge + block * i);
            fetchPair(cell.x, cell.y + 1, m_edge + block * (run + i));
            m_offsets[first + i] = block * i;
        }
        fetch(m_edge, block * run, first);
    }

    void fetch(const std::uint8_t* pixels, std::size_t step, int first) {
        const RunWords words;
        const hn::RepartitionToWide<RunWords> wide;
        for (int i = first; i < first + run; i += static_cast<int>(hn::Lanes(words))) {
            HWY_UNROLL(2)
            for (int row = 0; row < 2; ++row) {
                const auto at = [&](int pixel) HWY_ATTR {
                    return hn::BitCast(words, gatherBlocks(RunBytes(), pixels + row * step,
                                                           m_offsets + i + pixel));
                };
                const auto early = hn::BitCast(wide, hn::InterleaveLower(at(0), at(1)));
                const auto late = hn::BitCast(wide, hn::InterleaveLower(at(2), at(3)));
                hn::Store(hn::BitCast(words, hn::InterleaveLower(early, late)), words,
                          m_neighbours[row][0] + i);
                hn::Store(hn::BitCast(words, hn::InterleaveUpper(wide, early, late)), words,
                          m_neighbours[row][1] + i);
            }
        }
    }

    void blend(int first) {
        const RunFloats floats;
        const RunWords words;
        const RunBytes bytes;
        const auto between = [](auto from, auto to, auto share)
                                 HWY_ATTR { return fusedMulAdd(share, hn::Sub(to, from), from); };
        for (int i = first; i < first + run; i += static_cast<int>(hn::Lanes(floats))) {
            auto packed = hn::Zero(words);
            HWY_UNROLL(3)
            for (int channel = 0; channel < 3; ++channel) {
                const auto along = [&](int row) HWY_ATTR {
                    const auto byte = [&](int number) HWY_ATTR {
                        return quarterOf(hn::Load(words, m_neighbours[row][number / 4] + i),
                                         number % 4);
                    };
                    return between(byte(channel), byte(3 + channel),
                                   hn::Load(floats, m_rightShares + i));
                };
                const auto value = between(along(0), along(1), hn::Load(floats, m_lowerShares + i));
                packed = hn::Or(packed, hn::ShiftLeftSame(hn::BitCast(words, roundedSmall(value)),
                                                          8 * channel));
            }
            const auto order =
                hn::Dup128VecFromValues(bytes, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
            storeTriples(bytes, hn::TableLookupBytes(hn::BitCast(bytes, packed), order),
                         m_result + 3 * i);
        }
    }

    const std::uint8_t* m_pixels;
    std::size_t m_step;
    int m_width;
    int m_height;
    int m_left;
    int m_top;
    std::array<float, 6> m_matrix{};
    /// The input position of this row's pixel 0.
    float m_across = 0;
    float m_down = 0;
    std::array<std::uint8_t, 3 * run> m_fill{};
    std::array<Place, stretch / run> m_places{};
    // NOLINTBEGIN(modernize-avoid-c-arrays)
    HWY_ALIGN_MAX std::uint32_t m_offsets[stretch]{};
    HWY_ALIGN_MAX float m_rightShares[stretch]{};
    HWY_ALIGN_MAX float m_lowerShares[stretch]{};
    /// For the upper and the lower row, the first and the second 4 bytes of two neighbours.
    HWY_ALIGN_MAX std::uint32_t m_neighbours[2][2][stretch]{};
    /// The upper and the lower neighbours of one run, with the fill where the input ends.
    HWY_ALIGN_MAX std::uint8_t m_edge[2 * run * block]{};
    HWY_ALIGN_MAX std::uint8_t m_result[3 * stretch + block]{};
    // NOLINTEND(modernize-avoid-c-arrays)
};

HWY_FLATTEN void warpRows(const op::Warp& warp, const Image& input, const op::Pad& margin,
                          const op::Crop& window, const Image& output, int begin, int end) {
    Warper warper(warp, input, margin);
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

Image runInWindow(const op::Warp& warp, const Image& input, const op::Crop& window,
                  const op::Pad& margin) {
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
        HWY_DYNAMIC_DISPATCH(warpRows)(warp, input, margin, window, output, begin, end);
    });
    return output;
}

} // namespace auglens::cpu
#endif
