#pragma once

#include "core/pipeline/stage_context.h"
#include "core/pipeline/transform.h"

#include <numbers>

/// Arguments and steps that the transforms of several libraries share.
namespace auglens {

using Kind = Param::Kind;

inline std::vector<Target> allTargets() {
    return {Target::Image, Target::Mask, Target::Boxes, Target::Keypoints};
}

/// One number within `limits`, which the slider spans unless it is given.
Param plainNumber(std::string name, Value initial, Range limits, std::string help,
                  std::optional<Range> slider = {});
/// The same in whole numbers, with no upper limit.
Param wholeNumber(std::string name, int initial, Range slider, std::string help);
/// The argument “p”.
Param probability(double initial);
/// Null by default, and `param.initial` when it is switched on.
Param optional(Param param);
Param required(Param param);
/// For a transform that looks at masks or outlines.
Transform readingMasks(Transform transform);
/// An ordered pair within `limits`, which the slider spans.
Param plainRange(std::string name, Value initial, Range limits, std::string draw, std::string help);
/// The same in whole numbers, with no upper limit.
Param wholeRange(std::string name, Value initial, Range slider, std::string draw, std::string help);

/// An ordered pair with no limits.
Param openRange(std::string name, Value initial, Range slider, std::string draw, std::string help);
/// An argument that is edited as text, and not checked.
Param keptArgument(std::string name, Value initial,
                   std::string help = "Kept for training. It changes nothing in the preview.");
/// A container's weight for each of its stages.
Param weightList(std::string name, std::string help);

constexpr double radians(double degrees) {
    return degrees * (std::numbers::pi / 180);
}

/// Python's round(), kept within an int.
int rounded(double value);

int drawWhole(StageContext& stage, std::string_view draw, std::string_view argument);

/// From minus the argument to plus it.
double drawWithin(StageContext& stage, std::string_view draw, std::string_view argument);

/// Clockwise on the screen.
op::Affine turnedBy(double radians);
/// For libraries that put boxes and keypoints through the image's own matrix.
void warpPoints(StageContext& stage, const op::Warp& warp);
/// Rules that neither clip nor drop what training passes, until a stage filters by them.
LabelRules keepingRules(const StageContext& stage);
Problem missingAlbumentationsModule(std::string_view toolbox);

void requireRgb(StageContext& stage);
void requireGreyOrRgb(StageContext& stage);
/// As the libraries do after many of their transforms.
void clipFloats(StageContext& stage);
/// Leaves the stage marked as not previewed.
[[noreturn]] void notReproduced(const StageContext& stage, std::string_view what);

/// The problems of a review that finds one fault, or none.
std::vector<Problem> invalidIf(bool isInvalid, std::string message);

/// The same table for every channel; the levels are clipped and truncated.
op::Tables tablesOf(const std::function<double(int level)>& map);
void invert(StageContext& stage);
/// For containers that choose one stage: makes the weights sum to 1.
void normaliseWeights(const Args&, std::vector<double>& weights);

/// The window of a RandomResizedCrop.
op::Crop drawResizedCrop(StageContext& stage,
                         op::Crop (*place)(StageContext&, int width, int height), Range scales,
                         Range ratios, int attempts = 10);

} // namespace auglens
