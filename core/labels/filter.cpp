#include "core/labels/filter.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace auglens {
namespace {

using Kind = ObjectEvent::Kind;

/// Albumentations' allowance in every comparison of a box.
constexpr double epsilon = 1e-7;

/// The area of a box that no hole covers, and the corners of its parts.
std::pair<double, std::vector<Point>> uncovered(const Box& box, std::vector<op::Crop> holes) {
    std::erase_if(holes, [&](const op::Crop& hole) {
        return hole.x >= box.x2 || hole.y >= box.y2 || hole.x + hole.width <= box.x1 ||
               hole.y + hole.height <= box.y1;
    });
    std::vector<double> edges{box.y1, box.y2};
    for (const op::Crop& hole : holes)
        for (const double y : {hole.y, hole.y + hole.height})
            edges.push_back(std::clamp(y, box.y1, box.y2));
    std::ranges::sort(edges);
    edges.erase(std::ranges::unique(edges).begin(), edges.end());
    std::ranges::sort(holes, {}, &op::Crop::x);

    // Between two edges, the same holes cross every row.
    double area = 0;
    std::vector<Point> corners;
    for (const auto [top, bottom] : edges | std::views::pairwise) {
        double x = box.x1;
        const auto keepUpTo = [&](double end) {
            if (end > x && bottom > top) {
                area += (end - x) * (bottom - top);
                corners.append_range(std::array{Point{x, top}, Point{end, bottom}});
            }
        };
        for (const op::Crop& hole : holes) {
            if (top >= hole.y && top < hole.y + hole.height) {
                keepUpTo(std::min<double>(hole.x, box.x2));
                x = std::max<double>(x, hole.x + hole.width);
            }
        }
        keepUpTo(box.x2);
    }
    return {area, corners};
}

class Filter {
public:
    Filter(const LabelRules& rules, int width, int height, History& history)
        : m_rules(rules), m_width(width), m_height(height), m_history(history) {}

    void keypoints(Object& object) const {
        int lost = 0;
        for (Keypoint& keypoint : object.keypoints) {
            const auto [x, y] = keypoint.at;
            if (keypoint.isPresent() && !(x >= 0 && x < m_width && y >= 0 && y < m_height)) {
                keypoint.isLost = true;
                ++lost;
            }
        }
        if (lost > 0 && !object.isLost)
            m_history.push_back(
                {Kind::KeypointsLost, object.source, object.piece, static_cast<double>(lost)});
        settle(object);
    }

    void box(Object& object, const LabelRules::Boxes& limits) const {
        if (object.isBoxLost)
            return;
        const Box inside = object.box.clippedTo(m_width, m_height);
        const double visible = inside.area() / (object.box.area() + epsilon);
        const double ratio = std::max(inside.width() / (inside.height() + epsilon),
                                      inside.height() / (inside.width() + epsilon));
        if (object.box.area() < epsilon)
            drop(object, Kind::NoArea);
        else if (isOutside(object.box))
            drop(object, Kind::Outside);
        else if (limits.dropsStrays && isStray(object.box))
            drop(object, Kind::Stray);
        else if (visible < limits.minVisibility)
            drop(object, Kind::Hidden, visible, limits.minVisibility);
        else if (inside.area() < limits.minArea - epsilon)
            drop(object, Kind::Small, inside.area(), limits.minArea);
        else if (inside.width() < limits.minWidth - epsilon)
            drop(object, Kind::Narrow, inside.width(), limits.minWidth);
        else if (inside.height() < limits.minHeight - epsilon)
            drop(object, Kind::Low, inside.height(), limits.minHeight);
        else if (limits.maxRatio && ratio > *limits.maxRatio)
            drop(object, Kind::Elongated, ratio, *limits.maxRatio);
        clamp(object);
    }

    void clamp(Object& object) const {
        if (object.isBoxLost)
            return;
        const Box inside = object.box.clippedTo(m_width, m_height);
        if (inside.area() < 0.995 * object.box.area())
            m_history.push_back(
                {Kind::Clipped, object.source, object.piece, inside.area() / object.box.area()});
        object.box = inside;
    }

    void speckle(Object& object, const Image& dropped) const {
        if (object.isBoxLost)
            return;
        const Box inside = object.box.clippedTo(m_width, m_height);
        const int left = std::ceil(inside.x1);
        const int right = std::min<int>(inside.x2 + 1, m_width);
        double area = 0;
        for (int y = std::ceil(inside.y1); y <= inside.y2 && y < m_height && left < right; ++y)
            area += std::count(dropped.row(y) + left, dropped.row(y) + right, std::byte{0});
        if (area < m_rules.boxes->minArea)
            drop(object, Kind::Small, area, m_rules.boxes->minArea);
        else if (area / object.box.area() < m_rules.boxes->minVisibility)
            drop(object, Kind::Hidden, area / object.box.area(), m_rules.boxes->minVisibility);
    }

    void cover(Object& object, std::span<const op::Crop> holes) const {
        int lost = 0;
        for (Keypoint& keypoint : object.keypoints) {
            if (m_rules.keypoints && m_rules.keypoints->removesInvisible && keypoint.isPresent() &&
                std::ranges::any_of(
                    holes, [&](const op::Crop& hole) { return covers(hole, keypoint.at); })) {
                keypoint.isLost = true;
                ++lost;
            }
        }
        if (lost > 0)
            m_history.push_back(
                {Kind::KeypointsCovered, object.source, object.piece, static_cast<double>(lost)});
        settle(object);
        if (!m_rules.boxes || object.isBoxLost)
            return;
        const Box& box = object.box;
        const Box whole{std::trunc(box.x1), std::trunc(box.y1), std::trunc(box.x2),
                        std::trunc(box.y2)};
        const auto [area, corners] = whole.area() > 0
                                         ? uncovered(whole, {holes.begin(), holes.end()})
                                         : std::pair<double, std::vector<Point>>();
        if (area == 0)
            drop(object, whole.area() > 0 ? Kind::Covered : Kind::NoArea);
        else if (area / whole.area() < m_rules.boxes->minVisibility)
            drop(object, Kind::Hidden, area / whole.area(), m_rules.boxes->minVisibility);
        else if (area < m_rules.boxes->minArea)
            drop(object, Kind::Small, area, m_rules.boxes->minArea);
        else
            object.box = Box::around(corners);
        if (!object.isBoxLost && area < whole.area())
            m_history.push_back(
                {Kind::PartlyCovered, object.source, object.piece, area / whole.area()});
    }

    void dropIfOutside(Object& object) const {
        if (!object.isBoxLost && isOutside(object.box))
            drop(object, Kind::Outside);
    }

    /// An object lives while it has its box, or keypoints that training is given.
    void settle(Object& object) const {
        object.isLost |=
            object.isBoxLost &&
            !(m_rules.keypoints && std::ranges::any_of(object.keypoints, &Keypoint::isPresent));
    }

private:
    bool isOutside(const Box& box) const {
        return box.x2 <= 0 || box.y2 <= 0 || box.x1 >= m_width || box.y1 >= m_height;
    }

    /// In float32, as a tensor holds it.
    bool isStray(const Box& box) const {
        return box.x1 < 0 || box.y1 < 0 || static_cast<float>(box.x2) > m_width ||
               static_cast<float>(box.y2) > m_height;
    }

    void drop(Object& object, Kind why, double value = 0, double limit = 0) const {
        object.isBoxLost = true;
        settle(object);
        m_history.push_back({why, object.source, object.piece, value, limit, !object.isLost});
    }

    const LabelRules& m_rules;
    int m_width;
    int m_height;
    History& m_history;
};

} // namespace

void dropObject(Object& object, ObjectEvent why, History& history) {
    if (object.isLost)
        return;
    object.isLost = object.isBoxLost = true;
    std::tie(why.source, why.piece) = object.key();
    history.push_back(why);
}

void filterObjects(Objects& objects, const LabelRules& rules, Moment moment, int width, int height,
                   History& history) {
    const Filter filter(rules, width, height, history);
    const bool isEnd = moment == Moment::AtEnd;
    for (Object& object : objects.list) {
        if (rules.keypoints && rules.keypoints->removesInvisible &&
            (isEnd || rules.keypoints->afterEachStage))
            filter.keypoints(object);
        if (rules.boxes && (isEnd || rules.boxes->afterEachStage))
            filter.box(object, *rules.boxes);
    }
}

void coverObjects(Objects& objects, std::span<const op::Crop> holes, const LabelRules& rules,
                  int width, int height, History& history) {
    for (Object& object : objects.list)
        Filter(rules, width, height, history).cover(object, holes);
}

void speckleObjects(Objects& objects, const Image& dropped, const LabelRules& rules,
                    History& history) {
    for (Object& object : objects.list)
        Filter(rules, dropped.info().width, dropped.info().height, history)
            .speckle(object, dropped);
}

void followMotion(Objects& objects, const Motion& motion, const LabelRules& rules,
                  History& history) {
    const auto known = std::ssize(objects.list);
    moveObjects(objects, motion, history);

    History unrecorded;
    for (std::ptrdiff_t index = 0; index < std::ssize(objects.list); ++index) {
        Object& object = objects.list[index];
        const bool isNew = index >= known;
        const Filter filter(rules, motion.width, motion.height, isNew ? unrecorded : history);
        const bool filtersNext =
            rules.keypoints && rules.keypoints->removesInvisible && rules.keypoints->afterEachStage;
        if (!rules.keypoints || motion.dropsKeypointsOutside || (isNew && filtersNext))
            filter.keypoints(object);
        if (!rules.boxes)
            filter.box(object, {});
        else if (motion.dropsBoxesOutside)
            filter.dropIfOutside(object);
        else if (motion.clampsBoxes)
            filter.clamp(object);
        filter.settle(object);
        if (isNew && !object.isLost)
            history.push_back(
                {motion.bend.box ? Kind::Split : Kind::Reflected, object.source, object.piece});
    }
    const auto unseen =
        std::ranges::remove_if(objects.list.begin() + known, objects.list.end(), &Object::isLost);
    objects.list.erase(unseen.begin(), unseen.end());
}

} // namespace auglens
