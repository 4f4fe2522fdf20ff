#include "core/labels/bends.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace auglens {
namespace {

Box united(const Box& a, const Box& b) {
    return {std::min(a.x1, b.x1), std::min(a.y1, b.y1), std::max(a.x2, b.x2), std::max(a.y2, b.y2)};
}

bool holds(const Box& outer, const Box& inner) {
    return inner.x1 >= outer.x1 && inner.y1 >= outer.y1 && inner.x2 <= outer.x2 &&
           inner.y2 <= outer.y2;
}

bool touch(const Box& a, const Box& b) {
    return a.x1 <= b.x2 && b.x1 <= a.x2 && a.y1 <= b.y2 && b.y1 <= a.y2;
}

Box boxOf(const op::Crop& crop) {
    return {1.0 * crop.x, 1.0 * crop.y, 1.0 * crop.x + crop.width, 1.0 * crop.y + crop.height};
}

Bend byPoints(const std::function<Point(Point)>& move) {
    return {.keypoints =
                [move](std::span<Keypoint* const> keypoints) {
                    for (Keypoint* keypoint : keypoints)
                        keypoint->at = move(keypoint->at);
                },
            .outline =
                [move](Polygon polygon) {
                    std::ranges::transform(polygon, polygon.begin(), move);
                    return std::vector<Polygon>{std::move(polygon)};
                }};
}

/// Answers where things of the input end up under a map, which only says the reverse.
class MapSearch {
public:
    explicit MapSearch(op::SourceMap map) : m_map(std::move(map)) {}

    /// By Newton's method, in pixel indices.
    Point destinationOf(Point source) const {
        Point at = source;
        for (int round = 0; round < 8; ++round) {
            const int x = std::clamp<double>(at.x, 0, std::max(0, width() - 2));
            const int y = std::clamp<double>(at.y, 0, std::max(0, height() - 2));
            const Point here = sourceAt(x, y);
            const Point right = sourceAt(std::min(x + 1, width() - 1), y);
            const Point below = sourceAt(x, std::min(y + 1, height() - 1));
            const op::Affine local{right.x - here.x, below.x - here.x, here.x,
                                   right.y - here.y, below.y - here.y, here.y};
            // Where the map is flat or folds over, it has no slope to follow.
            const bool hasSlope = local.xx * local.yy - local.xy * local.yx > 0.05;
            const auto [dx, dy] = (hasSlope ? local : op::Affine::shift(here.x, here.y))
                                      .inverse()(source.x, source.y);
            at = {x + dx, y + dy};
        }
        return at;
    }

    Box boxOf(const Box& box) {
        if (m_blocks.empty())
            measureBlocks();
        const Box wanted = Box{std::nearbyint(box.x1), std::nearbyint(box.y1),
                               std::nearbyint(box.x2), std::nearbyint(box.y2)}
                               .clippedTo(width() - 1, height() - 1);
        Box found = nothing;
        for (const Block& block : m_blocks)
            if (holds(wanted, block.sources))
                found = united(found, block.pixels);
        for (const Block& block : m_blocks) {
            if (touch(wanted, block.sources) && !holds(found, block.pixels))
                forEachPixel(block.pixels, [&](const Box& pixel, const Box& source) {
                    if (holds(wanted, source))
                        found = united(found, pixel);
                });
        }
        return found.x1 <= found.x2 ? found : box;
    }

    void followMarks(std::span<Keypoint* const> keypoints) const {
        Marks marks(width(), height());
        for (int index = 0; const Keypoint* keypoint : keypoints) {
            const double x = std::nearbyint(keypoint->at.x);
            const double y = std::nearbyint(keypoint->at.y);
            if (marks.find(x, y))
                for (const Point step :
                     std::array<Point, 5>{{{}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}}})
                    if (int* mark = marks.find(x + step.x, y + step.y))
                        *mark = index;
            ++index;
        }
        for (Keypoint* keypoint : keypoints)
            keypoint->isLost = true;
        forEachPixel({0, 0, width() - 1.0, height() - 1.0},
                     [&](const Box& pixel, const Box& source) {
                         const int* mark = marks.find(source.x1, source.y1);
                         if (mark && *mark >= 0 && std::exchange(keypoints[*mark]->isLost, false))
                             keypoints[*mark]->at = {pixel.x1, pixel.y1};
                     });
    }

    void followInverse(std::span<Keypoint* const> keypoints) const {
        Marks marks(width(), height());
        const auto markOf = [&](const Keypoint* keypoint) {
            return marks.find(std::clamp(keypoint->at.x, 0.0, width() - 1.0),
                              std::clamp(keypoint->at.y, 0.0, height() - 1.0));
        };
        for (int index = 0; const Keypoint* keypoint : keypoints)
            *markOf(keypoint) = index++;
        std::vector<Point> best(keypoints.size());
        const auto offer = [&](Point cell, Point source, Point pixel) {
            const auto distanceTo = [&](Point p) {
                return std::abs(cell.x - p.x) + std::abs(cell.y - p.y);
            };
            const int* mark = marks.find(cell.x, cell.y);
            if (mark && *mark >= 0 &&
                (best[*mark].x == 0 || distanceTo(source) < distanceTo(best[*mark])))
                best[*mark] = pixel;
        };
        for (int y = 0; y < height(); ++y) {
            for (int x = 0; x < width(); ++x) {
                const Point source = sourceAt(x, y);
                for (int corner = 0; corner < 4 && marks.find(source.x, source.y); ++corner)
                    offer(
                        {std::floor(source.x) + (corner & 1), std::floor(source.y) + (corner >> 1)},
                        source, {1.0 * x, 1.0 * y});
            }
        }
        for (Keypoint* keypoint : keypoints)
            keypoint->at = best[*markOf(keypoint)];
    }

private:
    static constexpr int blockSide = 16;
    static constexpr Box nothing{1e30, 1e30, -1e30, -1e30};

    /// Both boxes hold pixel indices, with their far ends included.
    struct Block {
        Box pixels;
        Box sources = nothing;
    };

    /// A number for each pixel, at first -1.
    struct Marks {
        int width;
        int height;
        std::vector<int> values = std::vector(static_cast<std::size_t>(width) * height, -1);

        int* find(double x, double y) {
            return x >= 0 && y >= 0 && x < width && y < height
                       ? &values[static_cast<int>(y) * width + static_cast<int>(x)]
                       : nullptr;
        }
    };

    int width() const { return m_map.width(); }
    int height() const { return m_map.height(); }

    Point sourceAt(int x, int y) const {
        const auto* source = reinterpret_cast<const float*>(m_map.positions().row(y)) + 2 * x;
        return {source[0], source[1]};
    }

    /// With each pixel and its nearest source, as boxes of no size.
    template <class Visit>
    void forEachPixel(const Box& pixels, const Visit& visit) const {
        const Image& positions = m_map.positions();
        for (int y = pixels.y1; y <= pixels.y2; ++y) {
            const auto* row = reinterpret_cast<const float*>(positions.row(y));
            for (int x = pixels.x1; x <= pixels.x2; ++x) {
                const double column = std::rint(row[2 * x]);
                const double line = std::rint(row[2 * x + 1]);
                visit({1.0 * x, 1.0 * y, 1.0 * x, 1.0 * y}, {column, line, column, line});
            }
        }
    }

    void measureBlocks() {
        for (int y = 0; y < height(); y += blockSide) {
            for (int x = 0; x < width(); x += blockSide) {
                Block block{auglens::boxOf({x, y, blockSide - 1, blockSide - 1})
                                .clippedTo(width() - 1, height() - 1)};
                forEachPixel(block.pixels, [&](const Box&, const Box& source) {
                    block.sources = united(block.sources, source);
                });
                m_blocks.push_back(block);
            }
        }
    }

    op::SourceMap m_map;
    std::vector<Block> m_blocks;
};

/// With more corners, so that its edges can curve.
Polygon subdivided(const Polygon& polygon, double longest) {
    Polygon finer;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Point from = polygon[i];
        const Point to = polygon[(i + 1) % polygon.size()];
        const int parts = std::clamp(std::hypot(to.x - from.x, to.y - from.y) / longest, 1.0, 64.0);
        for (int part = 0; part < parts; ++part)
            finer.push_back({std::lerp(from.x, to.x, 1.0 * part / parts),
                             std::lerp(from.y, to.y, 1.0 * part / parts)});
    }
    return finer;
}

std::vector<Box> connectedParts(std::vector<Box> parts, double leastArea) {
    std::vector<Box> extents;
    while (!parts.empty()) {
        // Those before `end` are connected to the first.
        auto end = parts.begin() + 1;
        Box extent = parts.front();
        double area = 0;
        for (auto part = parts.begin(); part != end; ++part) {
            extent = united(extent, *part);
            area += part->area();
            end = std::partition(end, parts.end(), [&](const Box& b) { return touch(*part, b); });
        }
        parts.erase(parts.begin(), end);
        if (area >= leastArea)
            extents.push_back(extent);
    }
    return extents;
}

} // namespace

Bend bendOf(const op::Homography& matrix) {
    const auto move = [matrix](Point point) {
        const auto [x, y] = matrix(point.x, point.y);
        return Point{x, y};
    };
    Bend bend = byPoints(move);
    bend.box = [move](const Box& box) {
        return std::vector{Box::around({move({box.x1, box.y1}), move({box.x2, box.y1}),
                                        move({box.x2, box.y2}), move({box.x1, box.y2})})};
    };
    return bend;
}

Bend bendOf(const op::SourceMap& map, KeypointSearch search) {
    const auto searcher = std::make_shared<MapSearch>(map);
    Bend bend = byPoints([searcher](Point point) {
        const Point index = searcher->destinationOf({point.x - 0.5, point.y - 0.5});
        return Point{index.x + 0.5, index.y + 0.5};
    });
    bend.outline = [move = bend.outline, longest = std::max(map.width(), map.height()) / 100.0](
                       const Polygon& polygon) { return move(subdivided(polygon, longest)); };
    bend.box = [searcher](const Box& box) { return std::vector{searcher->boxOf(box)}; };
    if (search != KeypointSearch::Exact)
        bend.keypoints = std::bind_front(
            search == KeypointSearch::ByMarks ? &MapSearch::followMarks : &MapSearch::followInverse,
            searcher);
    return bend;
}

Bend bendOf(const op::Tiles& tiles, double minArea, double minShare) {
    using Move = op::Tiles::Move;
    const auto moved = [](const Move& move, Point point) {
        return Point{point.x + move.x - move.from.x, point.y + move.y - move.from.y};
    };
    Bend bend = byPoints([=](Point point) {
        const auto tile = std::ranges::find_if(
            tiles.moves, [&](const Move& move) { return covers(move.from, point); });
        return tile == tiles.moves.end() ? point : moved(*tile, point);
    });
    bend.outline = [=](const Polygon& polygon) {
        std::vector<Polygon> parts;
        for (const Move& move : tiles.moves)
            for (Point& point : parts.emplace_back(clippedTo(polygon, boxOf(move.from))))
                point = moved(move, point);
        return parts;
    };
    bend.box = [=](const Box& box) {
        std::vector<Box> parts;
        double area = 0;
        for (const Move& move : tiles.moves) {
            const Box tile = boxOf(move.from);
            const Point near = moved(move, {std::max(std::trunc(box.x1), tile.x1),
                                            std::max(std::trunc(box.y1), tile.y1)});
            const Point far = moved(move, {std::min(std::trunc(box.x2), tile.x2),
                                           std::min(std::trunc(box.y2), tile.y2)});
            if (near.x < far.x && near.y < far.y)
                area += parts.emplace_back(near.x, near.y, far.x, far.y).area();
        }
        return connectedParts(std::move(parts), std::max(minArea, minShare * area));
    };
    return bend;
}

} // namespace auglens
