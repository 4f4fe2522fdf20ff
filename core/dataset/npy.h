#pragma once

#include "core/ops/image.h"
#include "core/support/error.h"

#include <iosfwd>
#include <string>

namespace auglens {

/// Where the channels are in an array whose first and last axis could both hold them.
enum class ChannelAxis : std::uint8_t { Ask, First, Last };

class AmbiguousAxis : public Error {
public:
    using Error::Error;
};

/// A .npy file read as a batch of images. Everything here throws Error with the cause.
struct NpyHeader {
    std::vector<std::int64_t> shape;
    /// NumPy's code without the byte order, such as "f4".
    std::string type;
    bool bigEndian = false;
    bool fortranOrder = false;
    std::uint64_t dataOffset = 0;

    static NpyHeader read(std::istream& stream);

    bool isBatch() const { return shape.size() == 4; }
    std::int64_t frames() const { return isBatch() ? shape[0] : 1; }
    /// One frame, with its channels last. Other whole-number types come as uint16.
    ImageInfo frameInfo(ChannelAxis axis) const;
};

Image readNpyFrame(std::istream& stream, std::int64_t frame, ChannelAxis axis);
std::string encodeNpy(const Image& image);

} // namespace auglens
