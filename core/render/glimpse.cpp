#include "core/render/glimpse.h"

#include "core/render/display.h"

#include <algorithm>

namespace auglens {

Glimpse glimpseOf(Trace& trace, const Snapshot& point, int boxWidth, int boxHeight,
                  const OverlayOptions& shown, std::optional<int> ignoreIndex) {
    // Normalising would only have to be undone for display.
    Snapshot needed = point;
    needed.opCounts[0] = std::min(point.opCounts[0], trace.plan().lastPicture().opCounts[0]);
    if (!shown.masks)
        std::fill(needed.opCounts.begin() + 1, needed.opCounts.end(), 0);
    trace.skipTo(needed);
    return {thumbnail(displayPixels(trace.imageAt(needed)), boxWidth, boxHeight),
            overlayAt(trace, needed, shown, ignoreIndex, std::min(boxWidth, boxHeight)),
            point.image.width, point.image.height};
}

} // namespace auglens
