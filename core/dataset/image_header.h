#pragma once

#include "core/ops/image.h"

#include <iosfwd>

namespace auglens {

/// What a picture file says about itself. The size is as stored, before any turn.
struct ImageHeader {
    std::string_view format;
    int width = 0;
    int height = 0;
    /// Palette and CMYK files count as 3.
    int channels = 3;
    DType dtype = DType::UInt8;
    /// EXIF's 1 to 8.
    int orientation = 1;

    bool isSideways() const { return orientation >= 5; }
};

/// Goes by the file's content, not its name. Throws Error with the cause, also for a size past the
/// limits. OpenCV has no call for this that does not also decode.
ImageHeader readImageHeader(std::istream& stream);

} // namespace auglens
