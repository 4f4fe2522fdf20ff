#pragma once

#include "core/pipeline/transform.h"

/// Albumentations 2.0.8.
namespace auglens::albumentations {

std::vector<Transform> containers();
std::vector<Transform> resizes();
std::vector<Transform> crops();
std::vector<Transform> boxCrops();
std::vector<Transform> pads();
std::vector<Transform> flips();
std::vector<Transform> rotations();
std::vector<Transform> tones();
std::vector<Transform> filters();
std::vector<Transform> dropout();
std::vector<Transform> geometry();
std::vector<Transform> distortions();
std::vector<Transform> color();
std::vector<Transform> histograms();
std::vector<Transform> noises();

Transform cropAndPad();
Transform cropNonEmptyMask();
Transform planckianJitter();

std::vector<Transform> blurs();
std::vector<Transform> tensors();

} // namespace auglens::albumentations
