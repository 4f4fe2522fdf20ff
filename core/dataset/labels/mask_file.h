#pragma once

#include "core/dataset/image_file.h"

namespace auglens {

/// The ids that a mask file stores, as one channel; of a palette PNG, its indices. Throws Error
/// with the cause if it holds colours, or has another size than `picture`.
Image loadMask(const Path& file, const ImageInfo& picture);

/// Throws that Error about the size.
void requireSameSize(const ImageInfo& mask, const ImageInfo& picture);

/// The values in a mask, in ascending order.
std::vector<int> idsIn(const Image& mask);

} // namespace auglens
