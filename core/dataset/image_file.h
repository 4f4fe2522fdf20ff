#pragma once

#include "core/dataset/npy.h"
#include "core/pipeline/input.h"
#include "core/support/files.h"

namespace auglens {

/// Where one picture is stored.
struct ImageSource {
    Path file;
    /// Which image of a .npy batch.
    std::int64_t frame = 0;
    ChannelAxis channelAxis = ChannelAxis::Ask;
};

// These throw Error with the cause alone.

/// The upright picture as it is stored, from its header.
ImageInfo peekImage(const ImageSource& source);
/// The picture as a loader that follows `input` yields it.
Image loadImage(const ImageSource& source, const InputSpec& input);
/// As stored and upright, but a JPEG may be reduced while its long side keeps `leastSide` pixels.
Image loadImageQuickly(const ImageSource& source, int leastSide);

/// `image` has 8 bits and is grey, RGB or RGBA.
std::string encodePng(const Image& image);

} // namespace auglens
