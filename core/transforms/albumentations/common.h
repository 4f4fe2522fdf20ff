#pragma once

#include "core/pipeline/stage_context.h"

/// Arguments and habits that many of the library's transforms share.
namespace auglens::albumentations {

using Kind = Param::Kind;

inline std::vector<Target> allTargets() {
    return {Target::Image, Target::Mask, Target::Boxes, Target::Keypoints};
}

Param probability(double initial);
/// A required length in pixels.
Param side(std::string name, int initial, std::string help);
/// A range that a single number n gives as -n to n.
Param symmetricRange(std::string name, Range initial, Range slider, std::string draw,
                     std::string help);

enum class Resampler : std::uint8_t { Resize, Warp };
Param interpolation(Resampler resampler);
Param maskInterpolation(Resampler resampler);
Param areaForDownscale();
Param borderMode();
Param fill();
Param fillMask();
Param padPosition(std::string name);

/// An error unless exactly one of two arguments is not null.
std::vector<Problem> requireOneOf(const Args& args, std::string_view first,
                                  std::string_view second);

/// Python's round(), kept within an int.
int rounded(double value);

/// One number for every channel; a list is padded with zeros, as OpenCV pads it.
PerChannel fillOf(StageContext& stage, std::string_view name);
op::Interpolation maskInterpolationOf(const StageContext& stage);

/// Resizes by the stage's interpolation arguments. Given a `scale`, keypoints move by that and not
/// by the ratio of the rounded sizes.
void resizeTo(StageContext& stage, int width, int height, std::optional<double> scale = {});

/// Adds this many columns and rows, by the stage's border arguments; `position` is the image's.
void padBy(StageContext& stage, int across, int down, const std::string& position);
/// Runs ops that need 8 bits as the library does: other types go there and come back as floats.
void applyInBytes(StageContext& stage, const std::vector<Op>& ops);

} // namespace auglens::albumentations
