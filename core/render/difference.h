#pragma once

#include "core/ops/image.h"

namespace auglens {

/// Two pictures of one size, compared as they look: in 8-bit levels, whatever their units are.
struct Difference {
    /// float32; for each pixel, the largest over its channels. NaN on one side counts as 255.
    Image levels;
    /// The same as a picture, scaled so that the largest is white.
    Image display;
    double largest = 0;
    int x = 0;
    int y = 0;
    /// Of the pixels, those that differ by more than scaling's own rounding.
    double share = 0;
};

/// Throws Error if their sizes differ.
Difference differenceOf(const Image& first, const Image& second);

} // namespace auglens
