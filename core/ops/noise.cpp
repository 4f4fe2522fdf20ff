#include "core/ops/noise.h"

#include <cmath>
#include <numbers>

namespace auglens {
namespace {

constexpr int levels = 1 << 16;

/// The normal distribution's value at the middle of each of 65,536 equally likely slices, which
/// reaches 4.3 deviations. One hash then gives four values.
const std::vector<float>& normalQuantiles() {
    static const std::vector<float> table = [] {
        std::vector<float> values(levels);
        double x = 0;
        for (int level = levels / 2; level < levels; ++level) {
            double step = 1;
            while (std::abs(step) > 1e-5) { // Newton, from the last one
                const double density = std::exp(-x * x / 2) / std::sqrt(2 * std::numbers::pi);
                step = ((level + 0.5) / levels - std::erfc(-x / std::numbers::sqrt2) / 2) / density;
                x += step;
            }
            values[level] = static_cast<float>(x);
            values[levels - 1 - level] = -values[level];
        }
        return values;
    }();
    return table;
}

} // namespace

Image noiseField(const op::Noise& noise) {
    Image field(ImageInfo::of(noise.height, noise.width, noise.channels, DType::Float32));
    auto* values = reinterpret_cast<float*>(field.data());
    const float* normal = normalQuantiles().data();
    const std::size_t count = field.info().byteCount() / sizeof(float);
    const float mean = noise.mean;
    const float deviation = noise.deviation;
    for (std::size_t first = 0; first < count; first += 4) {
        std::uint64_t bits = keyWith(noise.key, first);
        for (std::size_t i = first; i < std::min(first + 4, count); ++i, bits >>= 16)
            values[i] = mean + deviation * normal[bits % levels];
    }
    return field;
}

} // namespace auglens
