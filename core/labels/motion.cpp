#include "core/labels/motion.h"

#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace auglens {
namespace {

using op::Affine;
using Kind = ObjectEvent::Kind;

/// A turn that grows a box by less than this is not worth a line in its history.
constexpr double notableGrowth = 1.1;

Point mapped(const Affine& matrix, Point point) {
    const auto [x, y] = matrix(point.x, point.y);
    return {x, y};
}

double determinantOf(const Affine& m) {
    return m.xx * m.yy - m.xy * m.yx;
}

Box mapped(const Affine& matrix, const Box& box, bool isEllipse = false) {
    // How far the box reaches from its centre along an axis, given the reach of its two half sides.
    const auto reach = [&](double a, double b) {
        if (!isEllipse)
            return std::abs(a) + std::abs(b);
        constexpr double degree = std::numbers::pi / 180; // the library samples each one
        const double angle = std::round(std::atan2(b, a) / degree) * degree;
        return a * std::cos(angle) + b * std::sin(angle);
    };
    const auto [x, y] = matrix((box.x1 + box.x2) / 2, (box.y1 + box.y2) / 2);
    const double dx = reach(matrix.xx * box.width() / 2, matrix.xy * box.height() / 2);
    const double dy = reach(matrix.yx * box.width() / 2, matrix.yy * box.height() / 2);
    return {x - dx, y - dy, x + dx, y + dy};
}

/// From the image to one of the mirrored copies around it.
Affine toCopy(int column, int row, const Motion& motion) {
    const auto offset = [](int cell, double length) {
        return (cell % 2 == 0 ? cell : cell + 1) * length;
    };
    return Affine::shift(offset(column, motion.fromWidth), offset(row, motion.fromHeight)) *
           Affine::scale(column % 2 == 0 ? 1 : -1, row % 2 == 0 ? 1 : -1);
}

Polygon clampedTo(const Polygon& polygon, double width, double height) {
    Polygon clamped;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Point from = polygon[i];
        const Point to = polygon[(i + 1) % polygon.size()];
        // An edge bends where it crosses a side.
        std::vector<double> shares{0, from.x / (from.x - to.x), (from.x - width) / (from.x - to.x),
                                   from.y / (from.y - to.y), (from.y - height) / (from.y - to.y)};
        std::erase_if(shares, [](double share) { return !(share >= 0 && share < 1); });
        std::ranges::sort(shares);
        shares.erase(std::ranges::unique(shares).begin(), shares.end());
        for (const double share : shares)
            clamped.push_back({std::clamp(std::lerp(from.x, to.x, share), 0.0, width),
                               std::clamp(std::lerp(from.y, to.y, share), 0.0, height)});
    }
    return clamped;
}

void move(Object& object, const Motion& motion, const Affine& first) {
    if (!motion.bend.box)
        object.box = mapped(motion.boxes * first, object.box, motion.isEllipse);
    const Affine forKeypoints = motion.keypoints * first;
    for (Keypoint& keypoint : object.keypoints)
        if (keypoint.visibility > 0 && !motion.bend.keypoints)
            keypoint.at = mapped(forKeypoints, keypoint.at);
    const Affine forPolygons = motion.pixels * first;
    for (Polygon& polygon : std::exchange(object.polygons, {})) {
        if (motion.bend.outline) {
            object.polygons.append_range(motion.bend.outline(polygon));
            continue;
        }
        for (Point& point : object.polygons.emplace_back(std::move(polygon)))
            point = mapped(forPolygons, point);
    }
    // Or padding would bring back what is outside.
    for (Polygon& polygon : object.polygons)
        polygon =
            motion.clampsOutlines
                ? clampedTo(polygon, motion.width, motion.height)
                : clippedTo(std::move(polygon), {0, 0, 1.0 * motion.width, 1.0 * motion.height});
    std::erase_if(object.polygons, [](const Polygon& polygon) { return polygon.size() < 3; });
}

bool isAmong(const Motion::Copies& copies, int column, int row) {
    return column >= -copies.left && column <= copies.right && row >= -copies.top &&
           row <= copies.bottom;
}

std::vector<Object> reflectedPieces(const std::vector<Object>& objects, const Motion& motion) {
    const auto most = [&](double Motion::Copies::* side) {
        return std::max(motion.boxCopies.*side, motion.keypointCopies.*side);
    };
    const Motion::Copies all{most(&Motion::Copies::left), most(&Motion::Copies::right),
                             most(&Motion::Copies::top), most(&Motion::Copies::bottom)};
    const double cells = (1 + all.left + all.right) * (1 + all.top + all.bottom);
    std::vector<Object> pieces;
    if (cells == 1)
        return pieces;
    if (!(cells * static_cast<double>(objects.size()) <= maxObjects))
        throw std::length_error(
            fmt("the reflecting border copies the objects past the limit of {}", maxObjects));

    for (const Object& object : objects) {
        for (int row = -static_cast<int>(all.top); row <= all.bottom && !object.isLost; ++row) {
            for (int column = -static_cast<int>(all.left); column <= all.right; ++column) {
                if (row == 0 && column == 0)
                    continue;
                Object& piece = pieces.emplace_back(object);
                move(piece, motion, toCopy(column, row, motion));
                piece.isBoxLost |= !isAmong(motion.boxCopies, column, row);
                for (Keypoint& keypoint : piece.keypoints)
                    keypoint.isLost |= !isAmong(motion.keypointCopies, column, row);
            }
        }
    }
    return pieces;
}

void bendKeypoints(std::vector<Object>& objects, const Bend& bend, History& history) {
    std::vector<Keypoint*> present;
    std::vector<std::ptrdiff_t> counts;
    for (Object& object : objects) {
        counts.push_back(std::ranges::count_if(object.keypoints, &Keypoint::isPresent));
        for (Keypoint& keypoint : object.keypoints)
            if (keypoint.isPresent())
                present.push_back(&keypoint);
    }
    if (present.empty())
        return;
    bend.keypoints(present);
    for (auto before = counts.begin(); const Object& object : objects)
        if (const double lost =
                *before++ - std::ranges::count_if(object.keypoints, &Keypoint::isPresent);
            lost > 0)
            history.push_back({Kind::KeypointsMissed, object.source, object.piece, lost});
}

/// The object keeps the first part; the others become pieces that have nothing but their box.
void bendBox(Object& object, const Bend& bend, std::vector<Object>& pieces, History& history) {
    const std::vector<Box> parts = bend.box(object.box);
    if (!parts.empty())
        object.box = parts.front();
    else if (!std::exchange(object.isBoxLost, true))
        history.push_back({Kind::Shattered, object.source, object.piece});
    for (std::size_t part = 1; part < parts.size() && !object.isBoxLost; ++part) {
        if (pieces.size() >= maxObjects)
            throw std::length_error(fmt("the boxes split past the limit of {}", maxObjects));
        Object& piece = pieces.emplace_back(object);
        piece.box = parts[part];
        piece.polygons.clear();
        for (Keypoint& keypoint : piece.keypoints)
            keypoint.visibility = 0;
    }
}

bool reflects(op::Border border) {
    return border == op::Border::Reflect || border == op::Border::Reflect101;
}

} // namespace

void withoutReflections(Motion& motion) {
    motion.boxCopies = motion.keypointCopies = {};
    motion.dropsBoxesOutside = motion.dropsKeypointsOutside = false;
}

bool holdsCentreOf(const op::Crop& window, const Box& box) {
    const double x = (box.x1 + box.x2) / 2;
    const double y = (box.y1 + box.y2) / 2;
    return window.x < x && x < window.x + window.width && window.y < y &&
           y < window.y + window.height;
}

double overlapOf(const op::Crop& window, const Box& box) {
    const double shared = mapped(Affine::shift(-window.x, -window.y), box)
                              .clippedTo(window.width, window.height)
                              .area();
    return shared / (box.area() + 1.0 * window.width * window.height - shared);
}

bool covers(const op::Crop& rectangle, Point point) {
    return point.x >= rectangle.x && point.x < rectangle.x + rectangle.width &&
           point.y >= rectangle.y && point.y < rectangle.y + rectangle.height;
}

Polygon clippedTo(Polygon polygon, const Box& bounds) {
    const auto keep = [&](const auto& inside) {
        Polygon kept;
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            const Point from = polygon[i];
            const Point to = polygon[(i + 1) % polygon.size()];
            if (inside(from) >= 0)
                kept.push_back(from);
            if ((inside(from) < 0) != (inside(to) < 0)) {
                const double share = inside(from) / (inside(from) - inside(to));
                kept.push_back({std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)});
            }
        }
        polygon = std::move(kept);
    };
    keep([&](Point p) { return p.x - bounds.x1; });
    keep([&](Point p) { return p.y - bounds.y1; });
    keep([&](Point p) { return bounds.x2 - p.x; });
    keep([&](Point p) { return bounds.y2 - p.y; });
    return polygon;
}

Motion::Copies copiesUnder(const Affine& matrix, int width, int height) {
    const Box image{0, 0, static_cast<double>(width), static_cast<double>(height)};
    const Box moved = mapped(matrix, image);
    const Box both =
        Box::around({{0, 0}, {image.x2, image.y2}, {moved.x1, moved.y1}, {moved.x2, moved.y2}});
    const Box needed = mapped(matrix.inverse(), both);
    const auto count = [](double beyond, double length) {
        return std::ceil(std::max(0.0, beyond - 1e-9) / length);
    };
    return {count(-needed.x1, width), count(needed.x2 - width, width), count(-needed.y1, height),
            count(needed.y2 - height, height)};
}

Motion Motion::of(const Op& op, const ImageInfo& before) {
    const ImageInfo after = infoAfter(op, before);
    const double width = before.width;
    const double height = before.height;
    Motion motion{before.width, before.height, after.width, after.height};
    const auto alike = [&](const Affine& matrix) {
        motion.pixels = motion.boxes = motion.keypoints = matrix;
    };
    const auto byIndex = [&](const Affine& matrix) {
        alike(Affine::shift(0.5, 0.5) * matrix * Affine::shift(-0.5, -0.5));
        motion.keypoints = matrix;
    };
    const auto stretched = [&] {
        alike(Affine::scale(after.width / width, after.height / height));
    };
    std::visit(
        Overloaded{
            [&](const op::Crop& crop) { alike(Affine::shift(-crop.x, -crop.y)); },
            [&](const op::Resize&) { stretched(); }, [&](const op::Resample&) { stretched(); },
            [&](const op::Flip& flip) {
                const Affine mirrors = Affine::shift(flip.columns ? after.width - 1 : 0,
                                                     flip.rows ? after.height - 1 : 0) *
                                       Affine::scale(flip.columns ? -1 : 1, flip.rows ? -1 : 1);
                byIndex(flip.transposes ? mirrors * Affine{0, 1, 0, 1, 0, 0} : mirrors);
            },
            [&](const op::Pad& pad) {
                alike(Affine::shift(pad.left, pad.top));
                if (!reflects(pad.border))
                    return;
                motion.dropsBoxesOutside = motion.dropsKeypointsOutside = true;
                motion.boxCopies = motion.keypointCopies = {
                    std::ceil(pad.left / width), std::ceil(pad.right / width),
                    std::ceil(pad.top / height), std::ceil(pad.bottom / height)};
            },
            [&](const op::Warp& warp) {
                byIndex(warp.matrix);
                motion.dropsBoxesOutside = true;
                if (!reflects(warp.border))
                    return;
                motion.boxCopies = copiesUnder(motion.boxes, before.width, before.height);
                motion.keypointCopies = copiesUnder(motion.keypoints, before.width, before.height);
            },
            [](const auto&) {}},
        op);
    return motion;
}

void moveObjects(Objects& objects, const Motion& motion, History& history) {
    std::vector<Object> pieces = reflectedPieces(objects.list, motion);
    const double determinant = determinantOf(motion.boxes);
    std::vector<int> lastPiece(objects.list.size());
    for (Object& object : objects.list) {
        const double zoomedArea = object.box.area() * std::abs(determinant);
        move(object, motion, {});
        if (motion.bend.box)
            bendBox(object, motion.bend, pieces, history);
        lastPiece[object.source] = std::max(lastPiece[object.source], object.piece);
        if (!object.isBoxLost && !motion.bend.box && zoomedArea > 0 &&
            object.box.area() >= notableGrowth * zoomedArea)
            history.push_back(
                {Kind::Grew, object.source, object.piece, object.box.area() / zoomedArea});
        for (const auto [left, right] :
             motion.pairs ? *motion.pairs : objects.classOf(object).flipPairs)
            if (motion.swapsPairs && std::max(left, right) < std::ssize(object.keypoints))
                std::swap(object.keypoints[left], object.keypoints[right]);
        if (!object.isLost && !motion.swapsPairs && determinant < 0 &&
            !objects.classOf(object).flipPairs.empty() &&
            std::ranges::any_of(object.keypoints, &Keypoint::isPresent))
            history.push_back({Kind::Mirrored, object.source, object.piece});
    }
    if (motion.bend.keypoints)
        bendKeypoints(objects.list, motion.bend, history);
    for (Object& piece : pieces) {
        piece.piece = ++lastPiece[piece.source];
        objects.list.push_back(std::move(piece));
    }
}

} // namespace auglens
