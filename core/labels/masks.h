#pragma once

#include "core/ops/image.h"
#include "core/sample/objects.h"

#include <cmath>

namespace auglens {

struct MaskSummary {
    std::int64_t pixels = 0;
    Box extent{INFINITY, INFINITY, 0, 0};
};

/// By source, so the pieces of an object count together. `ids` is the instance raster.
std::vector<MaskSummary> summariseMasks(const Objects& objects, const Image& ids);

} // namespace auglens
