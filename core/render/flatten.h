#pragma once

#include "core/render/overlay.h"

namespace auglens {

/// An RGB copy of a displayable image with labels drawn in, which were made for one of that width.
Image flattened(const Image& display, const Overlay& overlay, int labelledWidth);

} // namespace auglens
