#pragma once

#include "core/pipeline/transform.h"

/// mmcv 2, mmdet 3.3, mmpose 1.3, mmseg 1.2 and mmpretrain 1.2, and the geometry of mmpose 0.x.
namespace auglens::openmmlab {

std::vector<Transform> containers();
std::vector<Transform> loading();
std::vector<Transform> sizes();
std::vector<Transform> crops();
std::vector<Transform> mixing();
std::vector<Transform> photometric();
std::vector<Transform> pose();
std::vector<Transform> oldPose();
std::vector<Transform> classification();
std::vector<Transform> policies();

} // namespace auglens::openmmlab
