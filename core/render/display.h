#pragma once

#include "core/ops/op.h"

namespace auglens {

/// Any image as a picture: 8-bit grey, RGB or RGBA with the channels last. Normalised values are
/// mapped back through the image's black and white. Shares the pixels if nothing has to change.
Image displayPixels(const Image& image);

/// One of the R, G, B and A of a displayable image, as grey; the image itself if it has no such.
Image channelOf(const Image& display, int channel);

/// A displayable image made smaller. The time depends on the result's size, not the input's.
Image reduced(const Image& display, int width, int height);
/// The same, keeping its proportions within a box; never enlarged.
Image thumbnail(const Image& display, int boxWidth, int boxHeight);

} // namespace auglens
