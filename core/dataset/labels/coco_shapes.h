#pragma once

#include "core/dataset/labels/annotations.h"

/// The parts of a COCO annotation that have a shape. Each throws Error with the cause.
namespace auglens::coco {

/// Those of a segmentation that is a list.
std::vector<Polygon> polygonsIn(const Value& segmentation);

/// Those of a segmentation that is a map, in either encoding. Its size must be the picture's,
/// if that is given.
Runs runsIn(const Value& segmentation, const ImageInfo* picture);

std::vector<Keypoint> keypointsIn(const Value& numbers);

/// For an annotation that has no box: the one around its other parts.
Box extentOf(const Value& segmentation, const Value& keypoints);

} // namespace auglens::coco
