#pragma once

#include "core/labels/motion.h"

/// How labels follow ops that no affine matrix describes.
namespace auglens {

/// A box encloses its four corners.
Bend bendOf(const op::Homography& matrix);

enum class KeypointSearch : std::uint8_t {
    Exact,
    /// Albumentations draws a small cross for each, and takes the first pixel that shows it.
    ByMarks,
    /// Albumentations' rough inverse of the map, in whole pixels.
    ByInverse,
};

/// For a map that keeps the size. A box encloses the pixels that come from inside it, as in
/// Albumentations; if there are none, it stays where it was.
Bend bendOf(const op::SourceMap& map, KeypointSearch search);

/// A box is cut to whole pixels, and gives one for each connected part that has this area and this
/// share of the whole.
Bend bendOf(const op::Tiles& tiles, double minArea, double minShare);

} // namespace auglens
