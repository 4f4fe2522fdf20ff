#include "core/transforms/openmmlab/person.h"

#include "core/support/text.h"
#include "core/transforms/openmmlab/common.h"

#include <algorithm>
#include <cmath>

namespace auglens::openmmlab {
namespace {

constexpr std::string_view windowItem = "crop_window";

bool isInLowerBody(const ObjectClass& kind, std::size_t index) {
    constexpr std::size_t firstHipInCoco = 11;
    if (index >= kind.keypointNames.size())
        return index >= firstHipInCoco;
    const std::string name = lowered(kind.keypointNames[index]);
    return std::ranges::any_of(std::array{"hip", "pelvis", "knee", "ankle", "foot", "toe", "heel"},
                               [&](const char* part) { return name.contains(part); });
}

} // namespace

Window Window::withRatio(double ratio) const {
    return {centre, {std::max(size.x, size.y * ratio), std::max(size.y, size.x / ratio)}, degrees};
}

Window Window::around(const std::vector<Point>& points) {
    const Box extent = Box::around(points);
    Window window{.size = {extent.width(), extent.height()}};
    for (const Point& point : points)
        window.centre = {window.centre.x + point.x / points.size(),
                         window.centre.y + point.y / points.size()};
    return window;
}

std::optional<Window> windowOf(const StageContext& stage) {
    const auto* item = stage.sample().get<Value>(windowItem);
    if (!item)
        return std::nullopt;
    const auto at = [&](std::size_t index) { return item->list()[index].number(); };
    return Window{{at(0), at(1)}, {at(2), at(3)}, at(4)};
}

void setWindow(StageContext& stage, const Window& window) {
    const auto [x, y] = window.centre;
    const auto [width, height] = window.size;
    stage.setItem(windowItem, Value::List{x, y, width, height, window.degrees});
    stage.changeLabels([&](Objects& objects, History&) {
        for (Object& object : objects.list)
            if (!object.isLost)
                object.box = {x - width / 2, y - height / 2, x + width / 2, y + height / 2};
    });
}

Window choosePerson(StageContext& stage) {
    std::vector<int> people;
    for (const Object& object : listIn(stage.objects()))
        if (!object.isLost && !object.isCrowd && object.box.area() > 0 &&
            std::ranges::any_of(object.keypoints, &Keypoint::isPresent))
            people.push_back(static_cast<int>(&object - stage.objects()->list.data()));
    const int chosen = people.empty() ? -1 : people[stage.draws.item("person", people.size())];
    Box box{0, 0, 1.0 * stage.image().width, 1.0 * stage.image().height};
    stage.changeLabels([&](Objects& objects, History&) {
        for (Object& object : objects.list) {
            if (&object - objects.list.data() == chosen)
                box = object.box;
            else
                object.isAside = object.isLost = object.isBoxLost = true;
        }
    });
    return {{(box.x1 + box.x2) / 2, (box.y1 + box.y2) / 2}, {box.width(), box.height()}};
}

std::array<std::vector<Point>, 2> bodyHalves(const StageContext& stage) {
    std::array<std::vector<Point>, 2> halves;
    for (const Object& object : listIn(stage.objects()))
        for (std::size_t index = 0; index < object.keypoints.size() && !object.isLost; ++index)
            if (object.keypoints[index].isPresent())
                halves[isInLowerBody(stage.objects()->classOf(object), index) ? 1 : 0].push_back(
                    object.keypoints[index].at);
    return halves;
}

void flipWithPairs(StageContext& stage, const op::Flip& flip) {
    std::optional<Window> window = windowOf(stage);
    keepLabels(stage);
    stage.move(flip, flip, [&](Motion& motion) {
        motion.boxes = motion.keypoints;
        motion.swapsPairs = flip.columns != flip.rows;
    });
    if (!window)
        return;
    window->centre = {flip.columns ? stage.image().width - 1 - window->centre.x : window->centre.x,
                      flip.rows ? stage.image().height - 1 - window->centre.y : window->centre.y};
    setWindow(stage, *window);
}

op::Affine matrixOf(const Window& window, int width, int height, bool isUnbiased) {
    const int less = isUnbiased ? 1 : 0;
    const double across = (width - less) / window.size.x;
    return op::Affine::shift((width - less) / 2.0, (height - less) / 2.0) *
           op::Affine::scale(across, isUnbiased ? (height - less) / window.size.y : across) *
           turnedBy(radians(isUnbiased ? window.degrees : -window.degrees)) *
           op::Affine::shift(-window.centre.x, -window.centre.y);
}

void cutOut(StageContext& stage, Window window, int width, int height, bool isUnbiased) {
    const std::array values{&window.centre.x, &window.centre.y, &window.size.x, &window.size.y,
                            &window.degrees};
    for (std::size_t index = 0; const std::string& name : windowDraws()) {
        *values[index] = stage.draws.number(name, *values[index]);
        ++index;
    }
    if (!(window.size.x > 0 && window.size.y > 0))
        notReproduced(stage, "a window of no size");
    keepLabels(stage);
    warpPoints(stage, {{matrixOf(window, width, height, isUnbiased)}, width, height});
    setWindow(stage, {{width / 2.0, height / 2.0}, {1.0 * width, 1.0 * height}});
}

std::vector<std::string> windowDraws() {
    return {"x", "y", "width", "height", "angle"};
}

} // namespace auglens::openmmlab
