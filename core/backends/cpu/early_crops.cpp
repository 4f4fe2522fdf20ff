#include "core/backends/cpu/early_crops.h"

#include <algorithm>

namespace auglens::cpu {
namespace {

/// Turns `op` and then `crop` into `crop` and then `op`; false if that cannot be done.
bool swapWith(op::Crop& crop, Op& op, const ImageInfo& before) {
    if (before.layout == Layout::CHW)
        return false;
    if (const auto* flip = std::get_if<op::Flip>(&op)) {
        const ImageInfo after = infoAfter(op, before);
        crop.x = flip->columns ? after.width - crop.x - crop.width : crop.x;
        crop.y = flip->rows ? after.height - crop.y - crop.height : crop.y;
        crop = flip->transposes ? op::Crop{crop.y, crop.x, crop.height, crop.width} : crop;
        return true;
    }
    if (auto* pad = std::get_if<op::Pad>(&op)) {
        const int x = crop.x - pad->left;
        const int y = crop.y - pad->top;
        const int left = std::max(x, 0);
        const int top = std::max(y, 0);
        const int right = std::min(x + crop.width, before.width);
        const int bottom = std::min(y + crop.height, before.height);
        if (pad->border != op::Border::Constant || right <= left || bottom <= top)
            return false;
        *pad = {left - x,    top - y,  x + crop.width - right, y + crop.height - bottom,
                pad->border, pad->fill};
        crop = {left, top, right - left, bottom - top};
        return true;
    }
    return isAnyOf<op::Linear, op::Tables, op::HsvTables, op::Channels, op::Relayout>(op) ||
           (isAnyOf<op::GreyBlend>(op) && before.dtype == DType::UInt8);
}

} // namespace

std::vector<Op> withEarlyCrops(const ImageInfo& input, std::span<const Op> ops) {
    std::vector<Op> result;
    std::vector<ImageInfo> infos{input};
    result.reserve(ops.size());
    for (const Op& op : ops) {
        if (isAnyOf<op::Relayout>(op) && !result.empty() && isAnyOf<op::Relayout>(result.back())) {
            result.pop_back(); // torchvision's stages each go to channels last and back
            infos.pop_back();
        }
        std::size_t place = result.size();
        if (const auto* given = std::get_if<op::Crop>(&op)) {
            op::Crop crop = *given;
            while (place > 0 && swapWith(crop, result[place - 1], infos[place - 1]))
                --place;
            result.insert(result.begin() + static_cast<std::ptrdiff_t>(place), crop);
        } else {
            result.push_back(op);
        }
        infos.resize(place + 1);
        for (; place < result.size(); ++place)
            infos.push_back(infoAfter(result[place], infos.back()));
    }
    return result;
}

} // namespace auglens::cpu
