#pragma once

#include "core/dataset/npy.h"
#include "core/pipeline/input.h"
#include "core/support/files.h"

namespace auglens {

/// What OpenCV can index.
inline constexpr std::uint64_t largestImageFile = INT32_MAX;

/// Where one picture is stored.
struct ImageSource {
    Path file;
    /// Which image of a .npy batch.
    std::int64_t frame = 0;
    ChannelAxis channelAxis = ChannelAxis::Ask;
};

// These throw Error with the cause alone.

struct Peeked {
    /// The upright picture as it is stored.
    ImageInfo info;
    /// EXIF's 1 to 8.
    int orientation = 1;
};

/// Reads the header alone.
Peeked peekImage(const ImageSource& source);
/// The picture as a loader that follows `input` yields it.
Image loadImage(const ImageSource& source, const InputSpec& input);
/// What loadImage() would give, by the header alone where that tells.
ImageInfo foreseeImage(const ImageSource& source, const InputSpec& input);
/// loadImage() for the bytes of a file that is no array.
Image decodeImage(std::string& bytes, const InputSpec& input);

/// As stored and upright, but a JPEG may be reduced while its long side keeps `leastSide` pixels.
Image loadImageQuickly(const ImageSource& source, int leastSide);

/// `image` has 8 or 16 bits and is grey, RGB or RGBA.
std::string encodePng(const Image& image);
/// `image` has 8 bits and is grey or RGB.
std::string encodeJpeg(const Image& image, int quality);

} // namespace auglens
