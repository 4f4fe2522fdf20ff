#include "core/ops/noise.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace auglens {
namespace {

std::span<float> floatsOf(const Image& field) {
    return {reinterpret_cast<float*>(field.data()), field.info().byteCount() / sizeof(float)};
}

int poissonQuantile(double share, double mean, double chanceOfNone) {
    int count = 0;
    double chance = chanceOfNone;
    while (share > chance && chance > 0) {
        share -= chance;
        chance *= mean / ++count;
    }
    return count;
}

template <class Type>
struct Scatterer {
    Type* values;
    const ImageInfo& info;
    const op::Scatter& scatter;
    DType dtype;
    NoiseStream stream{scatter.key};

    void dropOut() {
        const std::size_t pixels = static_cast<std::size_t>(info.width) * info.height;
        for (Type* pixel = values; pixel < values + pixels * info.channels;
             pixel += info.channels) {
            const bool dropsAll = !scatter.perChannel && stream.uniform() < scatter.share;
            for (int channel = 0; (dropsAll || scatter.perChannel) && channel < info.channels;
                 ++channel)
                if (dropsAll || stream.uniform() < scatter.share)
                    pixel[channel] = static_cast<Type>(scatter.fill[channel]);
        }
    }

    void saltAndPepper() {
        std::vector<bool> isTaken(static_cast<std::size_t>(info.width) * info.height);
        const auto count = static_cast<std::size_t>(isTaken.size() * scatter.share);
        const auto salted = static_cast<std::size_t>(count * scatter.salt);
        for (std::size_t attempt = 0, done = 0; done < count; ++attempt) {
            const std::size_t pixel = keyWith(scatter.key, attempt) % isTaken.size();
            if (isTaken[pixel])
                continue;
            isTaken[pixel] = true;
            std::fill_n(values + pixel * info.channels, info.channels,
                        static_cast<Type>(done++ < salted ? fullScale(dtype) : 0));
        }
    }

    Type holeValue(int channel) {
        if (scatter.kind == op::Scatter::Kind::ClippedNormalHoles)
            return static_cast<Type>(std::clamp(
                std::trunc(scatter.fill[channel] + scatter.deviation[channel] * stream.normal()),
                0.0F, fullScale(dtype)));
        const int levels = static_cast<int>(fullScale(dtype)) + 1;
        if (scatter.kind != op::Scatter::Kind::NormalHoles)
            return static_cast<Type>(isFloat(dtype) ? stream.uniform()
                                                    : std::floor(stream.uniform() * levels));
        // Cast to whole numbers, the negative ones wrap around.
        return isFloat(dtype)
                   ? static_cast<Type>(stream.normal())
                   : static_cast<Type>((static_cast<int>(stream.normal()) + levels) % levels);
    }

    void fill(const op::Crop& hole) {
        const bool isFlat = scatter.kind == op::Scatter::Kind::FlatHoles;
        std::array<Type, maxChannels> flat{};
        std::generate_n(flat.begin(), isFlat ? info.channels : 0, [&] { return holeValue(0); });
        for (std::size_t y = hole.y; y < static_cast<std::size_t>(hole.y) + hole.height; ++y) {
            Type* value = values + (y * info.width + hole.x) * info.channels;
            for (int x = 0; x < hole.width; ++x)
                for (int channel = 0; channel < info.channels; ++channel)
                    *value++ = isFlat ? flat[channel] : holeValue(channel);
        }
    }
};

} // namespace

double normalQuantile(double share, double guess) {
    share = std::clamp(share, 1e-12, 1 - 1e-12);
    double x = guess;
    double step = 1;
    while (std::abs(step) > 1e-5) { // Newton
        const double density = std::exp(-x * x / 2) / std::sqrt(2 * std::numbers::pi);
        step = (share - std::erfc(-x / std::numbers::sqrt2) / 2) / density;
        x += step;
    }
    return x;
}

std::vector<float> gaussianWeights(int reach, double sigma) {
    std::vector<float> weights;
    double sum = 0;
    for (int offset = -reach; offset <= reach; ++offset)
        sum += weights.emplace_back(offset == 0 ? 1 : std::exp(-0.5 * std::pow(offset / sigma, 2)));
    for (float& weight : weights)
        weight = static_cast<float>(weight / sum);
    return weights;
}

const std::vector<float>& normalSlices() {
    static const std::vector<float> table = [] {
        constexpr int slices = NoiseStream::slices;
        std::vector<float> values(slices);
        double x = 0;
        for (int slice = slices / 2; slice < slices; ++slice) {
            x = normalQuantile((slice + 0.5) / slices, x);
            values[slice] = static_cast<float>(x);
            values[slices - 1 - slice] = -values[slice];
        }
        return values;
    }();
    return table;
}

NoiseStream::NoiseStream(std::uint64_t key) : m_key(key), m_normals(normalSlices().data()) {}

float NoiseStream::tail() const {
    const double within = static_cast<double>(keyWith(~m_key, m_place - 1) >> 11) * 0x1p-53;
    return static_cast<float>(normalQuantile(within / slices, -4));
}

Image noiseField(const op::Noise& noise) {
    Image field(ImageInfo::of(noise.height, noise.width, noise.channels, DType::Float32));
    std::ranges::generate(floatsOf(field), [stream = NoiseStream(noise.key), mean = noise.mean,
                                            deviation = noise.deviation]() mutable {
        return mean + deviation * stream.normal();
    });
    return field;
}

Image gainField(const op::Gain& gain, const ImageInfo& info) {
    Image field(ImageInfo::of(info.height, info.width, gain.perChannel ? info.channels : 1,
                              DType::Float32));
    std::ranges::generate(floatsOf(field), [stream = NoiseStream(gain.key), gain]() mutable {
        return gain.low + (gain.high - gain.low) * stream.uniform();
    });
    return field;
}

Image sensorField(const op::SensorNoise& noise, const ImageInfo& info, double lightnessDeviation) {
    Image field(ImageInfo::of(info.height, info.width, 2, DType::Float32));
    const std::span<float> values = floatsOf(field);
    NoiseStream stream(noise.key);
    const double mean = lightnessDeviation * noise.intensity;
    const double chanceOfNone = std::exp(-mean);
    for (std::size_t i = 1; i < values.size(); i += 2)
        values[i] = noise.intensity * poissonQuantile(stream.uniform(), mean, chanceOfNone);
    for (std::size_t i = 0; i < values.size(); i += 2)
        values[i] = noise.hueDeviation * stream.normal();
    return field;
}

void scatterInto(const Image& target, const op::Scatter& scatter, DType dtype) {
    withTypeOf(target.info().dtype, [&]<class Type>(Type) {
        Scatterer<Type> scatterer{reinterpret_cast<Type*>(target.data()), target.info(), scatter,
                                  dtype};
        if (scatter.kind == op::Scatter::Kind::Dropout)
            scatterer.dropOut();
        else if (scatter.kind == op::Scatter::Kind::SaltAndPepper)
            scatterer.saltAndPepper();
        for (const op::Crop& hole : scatter.holes)
            scatterer.fill(hole);
    });
}

} // namespace auglens
