#pragma once

#include "core/ops/op.h"

#include <span>

/// The random values of ops, which are the same on every device.
namespace auglens {

inline constexpr std::uint64_t keyOffset = 0x9E3779B97F4A7C15;
/// A shift and a factor each.
inline constexpr std::array<std::pair<int, std::uint64_t>, 3> keyRounds{
    {{30, 0xBF58476D1CE4E5B9}, {27, 0x94D049BB133111EB}, {31, 1}}};

/// SplitMix64's output function on key ^ part. Saved seeds depend on this arithmetic.
constexpr std::uint64_t keyWith(std::uint64_t key, std::uint64_t part) {
    std::uint64_t mixed = (key ^ part) + keyOffset;
#pragma GCC unroll 3
    for (const auto& [shift, factor] : keyRounds)
        mixed = (mixed ^ (mixed >> shift)) * factor;
    return mixed;
}

/// The value below which this share of the standard normal distribution lies.
double normalQuantile(double share, double guess = 0);
/// 2 * reach + 1 of them, which sum to 1.
std::vector<float> gaussianWeights(int reach, double sigma);

/// What NoiseStream::normal() gives for each of its slices.
const std::vector<float>& normalSlices();

/// Values that depend on the key and their place alone. Each is the middle of one of 65,536 equally
/// likely slices, so one hash gives four. resources/verify/auglens_noise.py has its twin.
class NoiseStream {
public:
    explicit NoiseStream(std::uint64_t key);

    float uniform() { return (static_cast<float>(slice()) + 0.5F) / slices; }
    /// It reaches 4.3 deviations.
    float normal() { return m_normals[slice()]; }
    /// With true tails, for where the largest value matters.
    float unboundedNormal() {
        const int drawn = slice();
        return drawn == 0 ? tail() : drawn == slices - 1 ? -tail() : m_normals[drawn];
    }

    static constexpr int slices = 1 << 16;

private:
    int slice() {
        m_bits = m_place % 4 == 0 ? keyWith(m_key, m_place) : m_bits >> 16;
        ++m_place;
        return static_cast<int>(m_bits % slices);
    }
    float tail() const;

    std::uint64_t m_key;
    std::uint64_t m_place = 0;
    std::uint64_t m_bits = 0;
    const float* m_normals;
};

// These three are float32.
/// The op's noise on its own grid.
Image noiseField(const op::Noise& noise);
/// The factors, in one channel or in all.
Image gainField(const op::Gain& gain, const ImageInfo& info);
/// For each pixel the turn of its hue in degrees, and the share of the way to white that it goes.
Image sensorField(const op::SensorNoise& noise, const ImageInfo& info, double lightnessDeviation);

/// Writes the op's values into `target`, which is contiguous and has the channels last. They are
/// those for `dtype`, whatever the target's own is.
void scatterInto(const Image& target, const op::Scatter& scatter, DType dtype);

} // namespace auglens
