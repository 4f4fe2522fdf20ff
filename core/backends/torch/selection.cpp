#include "core/backends/torch/selection.h"

#include "core/backends/torch/sampling_kernels.h"
#include "core/ops/taps.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace auglens::libtorch {
namespace {

using Axis = Selection::Axis;
using op::Interpolation;

Axis unchanged(int length) {
    Axis axis{std::vector<std::int64_t>(length)};
    std::iota(axis.first.begin(), axis.first.end(), 0);
    return axis;
}

Axis resized(const op::Resize& resize, int from, int to) {
    const Taps taps = tapsOf(resize, from, to, false);
    Axis axis{{taps.first.begin(), taps.first.end()}};
    const auto weight = [&](int at) {
        return std::rint(static_cast<float>(taps.weights[at]) * 2048);
    };
    for (int at = 0; at < to && resize.interpolation == Interpolation::Linear; ++at)
        axis.weights.push_back({weight(at * taps.count), taps.count > 1 ? weight(at * 2 + 1) : 0});
    return axis;
}

/// `place` gives, for each of `length` new positions, an old one or -1.
template <class Place>
void rearrange(Axis& axis, int length, const Place& place) {
    Axis result;
    for (int index = 0; index < length; ++index) {
        const std::int64_t old = place(index);
        result.first.push_back(old < 0 ? -1 : axis.first[old]);
        if (!axis.weights.empty())
            result.weights.push_back(axis.weights[std::max<std::int64_t>(old, 0)]);
    }
    axis = std::move(result);
}

void pad(Axis& axis, int before, int after, op::Border border) {
    const auto length = static_cast<int>(axis.first.size());
    if (border == op::Border::Constant)
        return rearrange(axis, before + length + after,
                         [&](int at) { return at < before + length ? at - before : -1; });
    const Tensor places = folded(at::arange(-before, length + after, at::kLong), length, border);
    rearrange(axis, before + length + after,
              [old = places.data_ptr<std::int64_t>()](int at) { return old[at]; });
}

void mirror(Axis& axis) {
    std::ranges::reverse(axis.first);
    std::ranges::reverse(axis.weights);
}

/// False if the op cannot be made a part.
bool add(Selection& selection, const Op& op) {
    if (const auto* crop = std::get_if<op::Crop>(&op)) {
        rearrange(selection.across, crop->width, [&](int at) { return at + crop->x; });
        rearrange(selection.down, crop->height, [&](int at) { return at + crop->y; });
    } else if (const auto* flip = std::get_if<op::Flip>(&op); flip && !flip->transposes) {
        if (flip->columns)
            mirror(selection.across);
        if (flip->rows)
            mirror(selection.down);
    } else if (const auto* padding = std::get_if<op::Pad>(&op); padding && !selection.fill) {
        pad(selection.across, padding->left, padding->right, padding->border);
        pad(selection.down, padding->top, padding->bottom, padding->border);
        if (padding->border == op::Border::Constant)
            selection.fill = padding->fill;
    } else {
        return false;
    }
    return true;
}

/// One axis of all the selections, shaped to go with (images, height, width).
struct Places {
    /// In the list of all pixels: those of the first tap, and of the second.
    std::array<Tensor, 2> taps;
    std::vector<Tensor> weights;
    Tensor isInside;
};

Places placesOf(std::span<const Selection> each, const std::vector<Tensor>& images,
                const bool isDown) {
    std::vector<std::int64_t> places;
    std::vector<float> weights;
    for (std::int64_t start = 0, index = 0; const Selection& selection : each) {
        const Tensor& image = images[index++];
        const Axis& axis = isDown ? selection.down : selection.across;
        const std::int64_t step = isDown ? image.size(1) : 1;
        const std::int64_t last = image.size(isDown ? 0 : 1) - 1;
        for (const std::int64_t first : axis.first)
            places.insert(places.end(), {start + step * std::max<std::int64_t>(first, 0),
                                         start + step * std::min(first + 1, last), first});
        for (const auto& pair : axis.weights)
            weights.insert(weights.end(), pair.begin(), pair.end());
        start += isDown ? image.size(0) * image.size(1) : 0;
    }
    const auto columnsOf = [&](const auto& values, int count) {
        return beside(images[0], values)
            .view({std::ssize(each), -1, count})
            .unsqueeze(isDown ? 2 : 1)
            .permute({3, 0, 1, 2})
            .contiguous()
            .unbind(0);
    };
    const std::vector<Tensor> columns = columnsOf(places, 3);
    return {{columns[0], columns[1]},
            weights.empty() ? std::vector<Tensor>() : columnsOf(weights, 2),
            columns[2] >= 0};
}

} // namespace

bool Selection::beginsWith(const Op& op, const ImageInfo& info) {
    const auto* resize = std::get_if<op::Resize>(&op);
    return resize
               ? resize->interpolation == Interpolation::Nearest ||
                     resize->interpolation == Interpolation::NearestExact ||
                     (resize->interpolation == Interpolation::Linear && info.dtype == DType::UInt8)
               : std::holds_alternative<op::Pad>(op);
}

Selection Selection::of(std::span<const Op> ops, ImageInfo info) {
    const auto* resize = std::get_if<op::Resize>(ops.data());
    Selection selection{
        .across = resize ? resized(*resize, info.width, resize->width) : unchanged(info.width),
        .down = resize ? resized(*resize, info.height, resize->height) : unchanged(info.height)};
    for (const Op& op : ops) {
        if (!(resize && selection.opCount == 0) && !add(selection, op))
            break;
        info = infoAfter(op, info);
        ++selection.opCount;
    }
    selection.result = info;
    return selection;
}

bool Selection::goesWith(const Selection& other) const {
    return result == other.result && across.weights.size() == other.across.weights.size() &&
           (!fill || !other.fill || fill == other.fill);
}

Tensor selected(std::span<const Selection> each, const std::vector<Tensor>& images) {
    std::vector<Tensor> lists;
    lists.reserve(images.size());
    for (const Tensor& image : images)
        lists.push_back(image.flatten(0, 1));
    const Tensor planes = (lists.size() > 1 ? at::cat(lists) : lists[0]).t();
    const Places across = placesOf(each, images, false);
    const Places down = placesOf(each, images, true);
    const auto tap = [&](int y, int x) { return gathered(planes, down.taps[y] + across.taps[x]); };

    Tensor result = tap(0, 0);
    if (!across.weights.empty()) {
        // OpenCV's order of rounding. The products need 26 bits, and not every device has doubles.
        const auto row = [&](const Tensor& first, int y) {
            return first.mul_(across.weights[0] / 16)
                .addcmul_(tap(y, 1), across.weights[1] / 16)
                .to(at::kInt)
                .mul_(down.weights[y].to(at::kInt))
                .bitwise_right_shift_(16);
        };
        result =
            row(result, 0).add_(row(tap(1, 0), 1)).add_(2).bitwise_right_shift_(2).to(at::kFloat);
    }
    const auto filled =
        std::ranges::find_if(each, [](const Selection& one) { return one.fill.has_value(); });
    if (filled != each.end()) {
        const Tensor fill =
            beside(result, filled->fill.value_or(PerChannel()), filled->result.channels);
        result = result.where(down.isInside.logical_and(across.isInside),
                              saturated(fill, filled->result.dtype).view({-1, 1, 1, 1}));
    }
    return result.permute({1, 2, 3, 0});
}

} // namespace auglens::libtorch
