#pragma once

#include "core/transforms/parts.h"

/// Arguments and habits that many of the library's transforms share.
namespace auglens::torchvision {

/// What differs between the library's transforms; see described().
struct Description {
    std::string name;
    std::string summary;
    std::vector<Param> params;
    std::vector<std::string> draws;
    /// See Schema::onPillow.
    std::string onPillow;
};

Schema described(std::string family, Description description);

/// Gives `plan` the channels last, as the ops need them, and the library's rules for labels.
void planInterleaved(StageContext& stage, void (*plan)(StageContext&));

template <void (*plan)(StageContext&)>
Transform onPixels(std::string family, Description description,
                   std::vector<Problem> (*review)(const Args&) = nullptr) {
    return {described(std::move(family), std::move(description)),
            [](StageContext& stage) { planInterleaved(stage, plan); }, review};
}

template <void (*plan)(StageContext&)>
Transform onEverything(std::string family, Description description,
                       std::vector<Problem> (*review)(const Args&) = nullptr) {
    Transform transform = onPixels<plan>(std::move(family), std::move(description), review);
    transform.schema.touches = allTargets();
    return transform;
}

/// One whole number, or a list of these lengths.
Param wholes(std::string name, Value initial, Range slider, std::vector<std::size_t> lengths,
             std::string help);
/// An ordered pair of positive numbers.
Param positiveRange(std::string name, Value initial, Range slider, std::string draw,
                    std::string help);
/// The first of `modes` is the default.
Param interpolation(const std::vector<std::string>& modes);
Param fill(const Value& initial = 0);
Param inPlace();

op::Interpolation interpolationOf(const Args& args);
/// The entry of an argument that may be a map by the kind of input: "Image" or "Mask".
Value entryFor(const Value& argument, std::string_view kind);
/// Fails where the library raises.
PerChannel imageFill(StageContext& stage);
PerChannel maskFill(StageContext& stage);

/// In float32, as the library draws.
double drawFrom(StageContext& stage, std::string_view draw, Range range, int attempt = 0);
/// Whole numbers in the room that the image leaves.
op::Crop placeAtRandom(StageContext& stage, int width, int height);

/// The library raises on these labels. That is certain only if the input lists one of them.
void refuseLabels(StageContext& stage, const std::vector<Target>& labels, std::string_view when);

} // namespace auglens::torchvision
