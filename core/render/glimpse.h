#pragma once

#include "core/render/overlay.h"

namespace auglens {

/// One point of a run as a small picture.
struct Glimpse {
    Image picture;
    /// In the coordinates of the image itself, whose size follows.
    Overlay overlay;
    int width = 0;
    int height = 0;
};

/// Computes no more than that takes.
Glimpse glimpseOf(Trace& trace, const Snapshot& point, int boxWidth, int boxHeight,
                  const OverlayOptions& shown, std::optional<int> ignoreIndex);

} // namespace auglens
