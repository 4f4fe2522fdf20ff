#pragma once

#include "core/ops/op.h"

/// Kernels that are loops of our own around OpenCV's calls. `output` is allocated, and contiguous.
namespace auglens::cpu {

/// Only for one that truncates.
void kernel(const op::GreyBlend& blend, const Image& input, const Image& output);
void kernel(const op::Grey& grey, const Image& input, const Image& output);
void kernel(const op::Equalise& equalise, const Image& input, const Image& output);
void kernel(const op::Sharpen& sharpen, const Image& input, const Image& output);
void kernel(const op::Noise& noise, const Image& input, const Image& output);
/// `output` may be `input`.
void kernel(const op::Overlay& overlay, const Image& input, const Image& output);
void kernel(const op::Gain& gain, const Image& input, const Image& output);
void kernel(const op::SensorNoise& noise, const Image& input, const Image& output);
void kernel(const op::Scatter& scatter, const Image& input, const Image& output);

} // namespace auglens::cpu
