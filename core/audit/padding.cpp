#include "core/audit/padding.h"

#include "core/labels/motion.h"

#include <algorithm>
#include <cmath>

namespace auglens {
namespace {

/// Takes points from an op's result to its input.
struct Backwards {
    const ImageInfo& before;
    std::vector<Point>& points;

    void operator()(const op::Warp& warp) const {
        const op::Homography back = warp.matrix.inverse();
        for (Point& point : points) {
            const auto [x, y] = back(point.x - 0.5, point.y - 0.5);
            point = {x + 0.5, y + 0.5};
        }
    }

    void operator()(const op::Remap& remap) const {
        const Image& positions = remap.map.positions();
        for (Point& point : points) {
            const int x = static_cast<int>(point.x);
            const int y = static_cast<int>(point.y);
            point = {positions.at(y, x, 0) + 0.5, positions.at(y, x, 1) + 0.5};
        }
    }

    void operator()(const op::Tiles& tiles) const {
        for (Point& point : points) {
            const auto found = std::ranges::find_if(tiles.moves, [&](const op::Tiles::Move& move) {
                return covers({move.x, move.y, move.from.width, move.from.height}, point);
            });
            if (found != tiles.moves.end())
                point = {point.x - found->x + found->from.x, point.y - found->y + found->from.y};
        }
    }

    template <class Other>
    void operator()(const Other& other) const {
        const op::Affine back = Motion::of(other, before).pixels.inverse();
        for (Point& point : points) {
            const auto [x, y] = back(point.x, point.y);
            point = {x, y};
        }
    }
};

bool movesPixels(const Op& op) {
    return isAnyOf<op::Crop, op::Flip, op::Pad, op::Resize, op::Resample, op::Warp, op::Remap,
                   op::Tiles>(op);
}

/// Settles the points that lie on another image's own pixels, or on its padding if it is pasted.
void settleByLayer(const op::Overlay& overlay, const std::vector<Point>& points,
                   std::vector<std::optional<bool>>& settled) {
    const op::Layer& layer = *overlay.layer;
    std::vector<std::size_t> inside;
    std::vector<Point> theirs;
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (!settled[i] &&
            covers({overlay.x, overlay.y, layer.info.width, layer.info.height}, points[i])) {
            inside.push_back(i);
            theirs.push_back({points[i].x - overlay.x, points[i].y - overlay.y});
        }
    }
    const std::vector<bool> padding = paddingAt(layer.input.info(), layer.ops, std::move(theirs));
    for (std::size_t i = 0; i < inside.size(); ++i)
        if (!padding[i] || overlay.own == 0)
            settled[inside[i]] = padding[i];
}

} // namespace

std::vector<Point> gridOver(const ImageInfo& info, int side) {
    const int columns = std::min(side, info.width);
    const int rows = std::min(side, info.height);
    std::vector<Point> points;
    points.reserve(columns * rows);
    for (int row = 0; row < rows; ++row)
        for (int column = 0; column < columns; ++column)
            points.push_back({std::floor((column + 0.5) * info.width / columns) + 0.5,
                              std::floor((row + 0.5) * info.height / rows) + 0.5});
    return points;
}

std::vector<bool> paddingAt(const ImageInfo& input, std::span<const Op> ops,
                            std::vector<Point> points) {
    std::vector<ImageInfo> infos{input};
    for (const Op& op : ops)
        infos.push_back(infoAfter(op, infos.back()));
    std::vector<std::optional<bool>> settled(points.size());
    for (std::size_t index = ops.size(); index-- > 0;) {
        if (const auto* overlay = std::get_if<op::Overlay>(&ops[index]);
            overlay && !overlay->layer->input.isNull())
            settleByLayer(*overlay, points, settled);
        if (!movesPixels(ops[index]))
            continue;
        const ImageInfo& before = infos[index];
        std::visit(Backwards{before, points}, ops[index]);
        for (std::size_t i = 0; i < points.size(); ++i) {
            if (!covers({0, 0, before.width, before.height}, points[i])) {
                settled[i] = settled[i].value_or(true);
                points[i] = {}; // it must stay a place that maps can be read at
            }
        }
    }
    std::vector<bool> padding(points.size());
    for (std::size_t i = 0; i < points.size(); ++i)
        padding[i] = settled[i].value_or(false);
    return padding;
}

} // namespace auglens
