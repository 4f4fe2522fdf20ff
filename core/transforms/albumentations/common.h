#pragma once

#include "core/transforms/parts.h"

/// Arguments and habits that many of the library's transforms share.
namespace auglens::albumentations {

/// A required length in pixels.
Param side(std::string name, int initial, std::string help);
/// A range that a single number n gives as -n to n.
Param symmetricRange(std::string name, Range initial, Range slider, std::string draw,
                     std::string help);

Param rangeFromOne(std::string name, Value initial, Range slider, std::string draw,
                   std::string help);
/// Lets a single number n, up to `most`, stand for 0 to n.
Param fromZero(Param param, double most);
Param blurLimit();

enum class Resampler : std::uint8_t { Resize, Warp };
Param interpolation(Resampler resampler);
Param maskInterpolation(Resampler resampler);
/// `params`, then the interpolations, area_for_downscale and p.
std::vector<Param> withResizing(std::vector<Param> params, double p);
Param borderMode();
Param fill();
Param fillMask();
Param padPosition(std::string name);

/// An error unless exactly one of two arguments is not null.
std::vector<Problem> requireOneOf(const Args& args, std::string_view first,
                                  std::string_view second);

/// One number for every channel; a list is padded with zeros, as OpenCV pads it.
PerChannel fillOf(StageContext& stage, std::string_view name);
op::Interpolation maskInterpolationOf(const StageContext& stage);

/// Resizes by the stage's interpolation arguments. Given a `scale`, keypoints move by that and not
/// by the ratio of the rounded sizes.
void resizeTo(StageContext& stage, int width, int height, std::optional<double> scale = {});

/// Shares out this many columns and rows between the sides; `position` is the image's.
op::Pad drawPadding(StageContext& stage, int across, int down, const std::string& position);
/// Pads by the stage's border arguments.
void pad(StageContext& stage, op::Pad sides);

/// Draws where a window lies, each axis as a share of the room that it has.
op::Crop placeAtRandom(StageContext& stage, int width, int height);

/// The odd size that blurLimit() governs.
int drawKernel(StageContext& stage);

/// A transform that changes the image alone.
Transform pixelTransform(std::string family, std::string name, std::string summary,
                         std::vector<Param> params, void (*plan)(StageContext&),
                         std::vector<std::string> draws = {});

/// Runs ops that need 8 bits as the library does: other types go there and come back as floats.
void applyInBytes(StageContext& stage, const std::vector<Op>& ops);

/// The same for ops that need float32; other types come back as they were.
void applyInFloats(StageContext& stage, const Op& op);

/// OpenCV's Gaussian kernel; a `sigma` of 0 follows from the size.
std::vector<float> gaussianKernel(int size, double sigma);

/// Cuts a length into nearly equal parts, in a random order; gives the edges from 0 to its end.
std::vector<int> drawCuts(StageContext& stage, std::string_view draw, int length, int parts);

/// A transform that moves pixels and all labels.
Transform spatialTransform(std::string family, std::string name, std::string summary,
                           std::vector<Param> params, void (*plan)(StageContext&),
                           std::vector<std::string> draws = {});

} // namespace auglens::albumentations
