#pragma once

#include "core/ops/op.h"

namespace auglens {

struct ChannelStatistics {
    double mean = 0;
    double deviation = 0; ///< of the population
    double minimum = 0;
    double maximum = 0;
};
using Statistics = std::vector<ChannelStatistics>;

/// Which statistics a backend must gather; it may leave the others at zero.
enum class Measurement : std::uint8_t {
    GreyMean,          ///< one entry: the mean of OpenCV's grey, or of the only channel
    TruncatedGreyMean, ///< the same with torchvision's
    Moments,
    Extremes,
};
Measurement measurementFor(const op::Measured& measured);
inline bool isOfGrey(Measurement measurement) {
    return measurement < Measurement::Moments;
}

/// The op that `measured` amounts to on an input with these statistics.
op::Linear resolve(const op::Measured& measured, const Statistics& statistics,
                   const ImageInfo& input);

/// Stand-ins for planning, which sees no pixels.
Statistics typicalStatistics(const ImageInfo& info);

/// Limits a gain and an offset so that 0..white maps into 0..white.
void keepInRange(double& gain, double& offset, double white);

} // namespace auglens
