#include "core/labels/masks.h"

#include <algorithm>

namespace auglens {

std::vector<MaskSummary> summariseMasks(const Objects& objects, const Image& ids) {
    std::vector<MaskSummary> masks(objects.list.size());
    for (int y = 0; y < ids.info().height; ++y) {
        for (int x = 0; x < ids.info().width; ++x) {
            for (const int source :
                 (*objects.covering)[reinterpret_cast<const std::uint16_t*>(ids.row(y))[x]]) {
                auto& [pixels, box] = masks[source];
                ++pixels;
                box = {std::min<double>(box.x1, x), std::min<double>(box.y1, y),
                       std::max(box.x2, x + 1.0), y + 1.0};
            }
        }
    }
    return masks;
}

} // namespace auglens
