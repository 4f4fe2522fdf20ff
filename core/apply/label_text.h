#pragma once

#include "core/apply/set_writer.h"

/// One sample's labels, and a set's classes, in each format.
namespace auglens {

std::string yoloRows(const Written& sample);
/// `keypoints` is how many each object has.
std::string yoloConfig(const ClassList& classes, const std::vector<std::string>& splits,
                       std::size_t keypoints);

std::string maskConfig(const ClassList& classes);

std::string vocDocument(const Written& sample, const std::string& file);
/// Each object's number on its pixels.
Image vocInstances(const Written& sample);

/// Without their ids.
Value cocoAnnotations(const Written& sample);
Value cocoCategories(const ClassList& classes);

} // namespace auglens
