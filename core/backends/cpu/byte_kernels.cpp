#include "core/backends/cpu/byte_kernels.h"

#include "core/backends/cpu/bands.h"
#include "core/ops/noise.h"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/backends/cpu/byte_kernels.cpp"
#include <hwy/foreach_target.h> // IWYU pragma: keep
#include <hwy/highway.h>

#include "core/backends/cpu/plane_kernels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace auglens::cpu::HWY_NAMESPACE {
namespace {

/// Sums in flight, which hide the time that each takes.
constexpr int abreast = 4;

/// Both kernels are symmetric, so two values share each multiplication. The rows go across first,
/// into a ring that stays in the cache.
HWY_FLATTEN void filterRows(const op::Filter& filter, const Image& input, const Image& output,
                            int begin, int end) {
    const ImageInfo& info = input.info();
    const int lanes = floatLanes();
    const int length = info.width * info.channels;
    const int block = abreast * lanes;
    const int padded = (length + block - 1) / block * block;
    const int reach = static_cast<int>(filter.across.size()) / 2;
    const int rows = static_cast<int>(filter.down.size());
    const int margin = reach * info.channels;
    std::vector<std::uint8_t> bytes(padded + 2 * margin + block);
    std::vector<float> line(bytes.size());
    // An odd number of cache lines apart, or the rows would compete for the same ones.
    const std::size_t step = padded + 16;
    const Image ring(ImageInfo::of(rows, static_cast<int>(step / 4), 4, DType::Float32));
    const auto slot = [&](int y) { return reinterpret_cast<float*>(ring.row((y + rows) % rows)); };

    const auto sum = [&](const std::vector<float>& weights, const auto& from,
                         const auto& store) HWY_ATTR {
        const int middle = static_cast<int>(weights.size()) / 2;
        for (int i = 0; i < padded; i += block) {
            const auto term = [&](int tap, int part) HWY_ATTR {
                return hn::LoadU(Floats(), from(tap) + i + part * lanes);
            };
            const FloatVector centre = all(weights[middle]);
            FloatVector a = hn::Mul(term(0, 0), centre), b = hn::Mul(term(0, 1), centre),
                        c = hn::Mul(term(0, 2), centre), d = hn::Mul(term(0, 3), centre);
            for (int tap = 1; tap <= middle; ++tap) {
                const auto added = [&](FloatVector sofar, int part) HWY_ATTR {
                    return fusedMulAdd(hn::Add(term(tap, part), term(-tap, part)),
                                       all(weights[middle + tap]), sofar);
                };
                a = added(a, 0), b = added(b, 1), c = added(c, 2), d = added(d, 3);
            }
            store(a, i), store(b, i + lanes), store(c, i + 2 * lanes), store(d, i + 3 * lanes);
        }
    };
    const auto across = [&](int y) HWY_ATTR {
        const std::byte* row =
            input.row(cv::borderInterpolate(y, info.height, cv::BORDER_REFLECT_101));
        std::memcpy(&bytes[margin], row, length);
        for (int x = 1; x <= reach; ++x)
            for (const int at : {-x, info.width - 1 + x})
                std::copy_n(reinterpret_cast<const std::uint8_t*>(row) +
                                cv::borderInterpolate(at, info.width, cv::BORDER_REFLECT_101) *
                                    info.channels,
                            info.channels, &bytes[margin + at * info.channels]);
        for (int i = 0; i < length + 2 * margin; i += lanes)
            hn::StoreU(
                hn::ConvertTo(
                    Floats(),
                    hn::PromoteTo(Ints(), hn::LoadU(hn::Rebind<std::uint8_t, Ints>(), &bytes[i]))),
                Floats(), &line[i]);
        sum(
            filter.across,
            [centre = &line[margin], channels = info.channels](int tap) {
                return centre + tap * channels;
            },
            [to = slot(y)](FloatVector values, int i)
                HWY_ATTR { hn::StoreU(values, Floats(), to + i); });
    };

    std::vector<const float*> window(rows);
    for (int y = begin - rows / 2; y < begin + rows / 2; ++y)
        across(y);
    for (int y = begin; y < end; ++y) {
        across(y + rows / 2);
        for (int tap = 0; tap < rows; ++tap)
            window[tap] = slot(y - rows / 2 + tap);
        sum(
            filter.down, [middle = &window[rows / 2]](int tap) { return middle[tap]; },
            [to = bytes.data()](FloatVector values, int i) HWY_ATTR {
                const hn::Rebind<std::uint8_t, Ints> tag;
                hn::StoreU(hn::DemoteTo(tag, roundedSmall(values)), tag, to + i);
            });
        std::memcpy(output.row(y), bytes.data(), length);
    }
}

/// What NoiseStream's slices come to in whole levels. Past 255 nothing changes.
void tabulate(const op::Noise& noise, std::int16_t* HWY_RESTRICT levels) {
    const float* HWY_RESTRICT normals = normalSlices().data();
    for (int slice = 0; slice < NoiseStream::slices; ++slice)
        levels[slice] = static_cast<std::int16_t>(
            std::min(std::max(noise.mean + noise.deviation * normals[slice], -255.0F), 255.0F));
}

void noiseRows(std::uint64_t key, const std::int16_t* HWY_RESTRICT levels, const Image& input,
               const Image& output, int begin, int end) {
    const std::size_t length = output.rowBytes();
    std::vector<std::uint64_t> hashes(length / 4 + 2);
    std::vector<std::int16_t> offsets(4 * hashes.size());
    for (int y = begin; y < end; ++y) {
        const std::uint64_t place = y * length;
        std::uint64_t* HWY_RESTRICT const bits = hashes.data();
        std::int16_t* HWY_RESTRICT const added = offsets.data();
        const std::size_t count = hashes.size();
        for (std::size_t i = 0; i < count; ++i)
            bits[i] = keyWith(key, place / 4 * 4 + 4 * i);
        for (std::size_t i = 0; i < count; ++i) {
            std::uint64_t four = 0;
            for (int part = 0; part < 64; part += 16)
                four |= std::uint64_t{static_cast<std::uint16_t>(levels[bits[i] >> part & 0xFFFF])}
                        << part;
            hwy::PreventElision(four); // keeps the compiler from vector gathers, which are slower
            std::memcpy(added + 4 * i, &four, 8);
        }
        const auto* HWY_RESTRICT from = reinterpret_cast<const std::uint8_t*>(input.row(y));
        auto* HWY_RESTRICT to = reinterpret_cast<std::uint8_t*>(output.row(y));
        for (std::size_t i = 0; i < length; ++i)
            to[i] = static_cast<std::uint8_t>(std::clamp<std::int16_t>(
                static_cast<std::int16_t>(from[i] + added[place % 4 + i]), 0, 255));
    }
}

} // namespace
} // namespace auglens::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace auglens::cpu {

HWY_EXPORT(filterRows);
HWY_EXPORT(tabulate);
HWY_EXPORT(noiseRows);

bool runOnBytes(const op::Filter& filter, const Image& input, const Image& output) {
    const auto smooths = [](const std::vector<float>& weights) {
        return std::ranges::equal(weights, weights | std::views::reverse) &&
               std::ranges::all_of(weights,
                                   [](float weight) { return weight >= 0 && weight <= 1; });
    };
    if (input.info().dtype != DType::UInt8 || input.info().width > maxSide - 100 ||
        !smooths(filter.across) || !smooths(filter.down))
        return false;
    inBands(input, output, [&](int begin, int end) {
        HWY_DYNAMIC_DISPATCH(filterRows)(filter, input, output, begin, end);
    });
    return true;
}

bool runOnBytes(const op::Noise& noise, const Image& input, const Image& output) {
    const ImageInfo& info = input.info();
    // For a small image, the table would cost more than it saves.
    if (info.dtype != DType::UInt8 || info.byteCount() < NoiseStream::slices / 4 ||
        std::tie(noise.width, noise.height, noise.channels) !=
            std::tie(info.width, info.height, info.channels))
        return false;
    const Image table(ImageInfo::of(256, 256, 1, DType::UInt16));
    auto* levels = reinterpret_cast<std::int16_t*>(table.data());
    HWY_DYNAMIC_DISPATCH(tabulate)(noise, levels);
    inBands(input, output, [&](int begin, int end) {
        HWY_DYNAMIC_DISPATCH(noiseRows)(noise.key, levels, input, output, begin, end);
    });
    return true;
}

} // namespace auglens::cpu
#endif
