#pragma once

#include "core/ops/measure.h"

namespace auglens::cpu {

/// Runs an op that a PointwiseChain does not take.
Image runWithOpenCv(const Op& op, const Image& input);

/// For an image with the channels first.
Image padPlanes(const op::Pad& pad, const Image& input);

Statistics measure(const Image& image, Measurement wanted);

} // namespace auglens::cpu
