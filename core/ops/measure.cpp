#include "core/ops/measure.h"

#include <algorithm>
#include <cmath>

namespace auglens {
namespace {

using Rule = op::Measured::Rule;

/// Albumentations bounds what it normalises by an image's own statistics.
constexpr float normalisedBound = 20;

ChannelStatistics pooled(const Statistics& channels) {
    ChannelStatistics all = channels.front();
    const auto count = static_cast<double>(channels.size());
    all.mean = 0;
    for (const ChannelStatistics& channel : channels) {
        all.mean += channel.mean / count;
        all.minimum = std::min(all.minimum, channel.minimum);
        all.maximum = std::max(all.maximum, channel.maximum);
    }
    double variance = 0;
    for (const ChannelStatistics& channel : channels)
        variance += (std::pow(channel.deviation, 2) + std::pow(channel.mean - all.mean, 2)) / count;
    all.deviation = std::sqrt(variance);
    return all;
}

op::Linear normalisation(const op::Measured& measured, const Statistics& statistics) {
    op::Linear linear{.low = -normalisedBound, .high = normalisedBound, .dtype = measured.dtype};
    for (std::size_t channel = 0; channel < statistics.size(); ++channel) {
        const ChannelStatistics own =
            measured.perChannel ? statistics[channel] : pooled(statistics);
        const bool stretch = measured.rule == Rule::Stretch;
        const double spread = stretch ? own.maximum - own.minimum : own.deviation;
        linear.subtract[channel] = static_cast<float>(stretch ? own.minimum : own.mean);
        // A flat image with no epsilon becomes zeros, as OpenCV makes it.
        const double divisor = spread + measured.epsilon;
        linear.divide[channel] = divisor == 0 ? 1 : static_cast<float>(divisor);
    }
    return linear;
}

op::Linear overFullRange(const Statistics& statistics, DType dtype) {
    op::Linear linear = op::Linear::adjust(dtype, 1, 0);
    for (std::size_t channel = 0; channel < statistics.size(); ++channel) {
        const auto minimum = static_cast<float>(statistics[channel].minimum);
        if (const float spread = static_cast<float>(statistics[channel].maximum) - minimum;
            spread > 0) {
            linear.subtract[channel] = minimum;
            linear.divide[channel] = spread * (1 / fullScale(dtype));
        }
    }
    return linear;
}

} // namespace

Measurement measurementFor(const op::Measured& measured) {
    if (measured.rule == Rule::ContrastAboutGrey || measured.rule == Rule::ContrastAboutRoundedGrey)
        return Measurement::GreyMean;
    if (measured.rule == Rule::ContrastAboutTruncatedGrey)
        return Measurement::TruncatedGreyMean;
    return measured.rule == Rule::Stretch || measured.rule == Rule::FullRange
               ? Measurement::Extremes
               : Measurement::Moments;
}

op::Linear resolve(const op::Measured& measured, const Statistics& statistics,
                   const ImageInfo& input) {
    if (measured.rule == Rule::Standardise || measured.rule == Rule::Stretch)
        return normalisation(measured, statistics);
    if (measured.rule == Rule::FullRange)
        return overFullRange(statistics, input.dtype);

    const double exactMean = pooled(statistics).mean;
    const double mean =
        measured.rule == Rule::ContrastAboutRoundedGrey ? std::nearbyint(exactMean) : exactMean;
    double gain = measured.gain;
    double offset = mean * (isOfGrey(measurementFor(measured)) ? 1 - gain : measured.share);
    if (measured.rule == Rule::ContrastAboutGrey && gain == 0 && !isFloat(input.dtype))
        offset += 0.5; // the flat result is the rounded mean, not the truncated one
    if (measured.rule == Rule::SafeOffsetByMean)
        keepInRange(gain, offset, fullScale(input.dtype));
    return op::Linear::adjust(input.dtype, gain, offset);
}

Statistics typicalStatistics(const ImageInfo& info) {
    Statistics statistics;
    for (int channel = 0; channel < info.channels; ++channel) {
        const double black = info.black[channel];
        const double white = info.white[channel];
        statistics.push_back({(black + white) / 2, (white - black) / 4, black, white});
    }
    return statistics;
}

void keepInRange(double& gain, double& offset, double white) {
    if (gain > 0) {
        offset = std::clamp(offset, 0.0, white);
        gain = std::min(gain, (white - offset) / white);
    } else {
        offset = std::min(offset, white);
        gain = std::max(gain, -offset / white);
    }
}

} // namespace auglens
