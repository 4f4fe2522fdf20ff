#pragma once

#include "core/transforms/parts.h"

/// Arguments and habits that the toolboxes share.
namespace auglens::openmmlab {

enum class Moves : std::uint8_t { Nothing, Labels };

/// If one of `params` governs the draw "applied", that decides whether the stage runs.
Transform defined(std::string type, std::string family, std::string summary,
                  std::vector<Param> params, void (*plan)(StageContext&),
                  std::vector<std::string> draws = {}, Moves moves = Moves::Nothing);
/// One that brings in other samples.
Transform mixer(std::string type, std::string summary, std::vector<Param> params,
                void (*plan)(StageContext&), std::vector<std::string> draws = {});
/// The same class, as another toolbox registers it.
Transform renamed(Transform transform, std::string type);

/// The toolboxes take only floats for it.
Param probability(std::string name, double initial);
/// Two numbers that are no range; `order` says which is which.
Param pair(std::string name, Value initial, Range slider, const std::string& order);
/// One whole number, or a pair.
Param sides(std::string name, Value initial, const std::string& help);
Param delta(std::string name, Value initial, double most, std::vector<std::string> draws,
            std::string help);
Param colour(std::string name, Value initial, std::string help);
Param clipBorder(std::string name = "bbox_clip_border");
/// "interpolation" and "backend".
std::vector<Param> withResampling(std::vector<Param> params,
                                  const std::string& interpolation = "bilinear");

std::array<int, 2> pairIn(const Args& args, std::string_view name);
/// One number is for all channels.
PerChannel colourIn(const Value& value);
op::Interpolation interpolationNamed(std::string_view name);

/// From here on the stage keeps every label that training passes, until it drops some itself.
void keepLabels(StageContext& stage);
/// By the stage's "interpolation" and "backend", if it has them.
void resize(StageContext& stage, int width, int height, bool clipsBoxes = false);
/// The window is placed in whole pixels, the row first; it shrinks to the image.
op::Crop placeAtRandom(StageContext& stage, int width, int height, int attempt);
op::Crop placeAtRandom(StageContext& stage, int width, int height);
/// Drops the boxes that lie wholly outside the image, and clips the others if `clips`.
void keepBoxesInside(StageContext& stage, bool clips);
/// Those that training gets.
std::vector<Box> boxesOf(const StageContext& stage);
void requireBytes(StageContext& stage);

/// Draws a direction by "prob" and "direction", for a stage that has passed its gate.
op::Flip drawFlip(StageContext& stage);
std::vector<Param> flipParams();
std::vector<Problem> reviewFlip(const Args& args);

} // namespace auglens::openmmlab
