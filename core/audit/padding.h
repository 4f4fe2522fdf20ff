#pragma once

#include "core/ops/op.h"
#include "core/sample/objects.h"

#include <span>

/// Which pixels a border made up. It follows points back through the ops, so it needs no pixels.
namespace auglens {

/// The centres of up to `side` by `side` evenly spaced pixels.
std::vector<Point> gridOver(const ImageInfo& info, int side);

/// For each point of the result, whether it comes from outside the picture.
std::vector<bool> paddingAt(const ImageInfo& input, std::span<const Op> ops,
                            std::vector<Point> points);

} // namespace auglens
