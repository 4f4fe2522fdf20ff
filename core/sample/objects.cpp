#include "core/sample/objects.h"

#include "core/support/text.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace auglens {

Box Box::clippedTo(double imageWidth, double imageHeight) const {
    return {std::clamp(x1, 0.0, imageWidth), std::clamp(y1, 0.0, imageHeight),
            std::clamp(x2, 0.0, imageWidth), std::clamp(y2, 0.0, imageHeight)};
}

Box Box::around(const std::vector<Point>& points) {
    Box box{points[0].x, points[0].y, points[0].x, points[0].y};
    for (const auto [x, y] : points)
        box = {std::min(box.x1, x), std::min(box.y1, y), std::max(box.x2, x), std::max(box.y2, y)};
    return box;
}

std::vector<IndexPair> flipPairsByName(const std::vector<std::string>& names) {
    std::unordered_map<std::string, int> indices;
    for (const std::string& name : names)
        indices.emplace(lowered(name), static_cast<int>(&name - names.data()));

    std::vector<IndexPair> pairs;
    for (int left = 0; std::cmp_less(left, names.size()); ++left) {
        const std::string name = lowered(names[left]);
        std::vector<std::string> twins;
        if (const std::size_t at = name.find("left"); at != std::string::npos)
            twins.push_back(std::string(name).replace(at, 4, "right"));
        if (name.starts_with('l'))
            twins.push_back('r' + name.substr(1));
        if (name.ends_with('l'))
            twins.push_back(name.substr(0, name.size() - 1) + 'r');
        const auto twin = std::ranges::find_if(
            twins, [&](const std::string& each) { return indices.contains(each); });
        if (twin != twins.end())
            pairs.push_back({left, indices[*twin]});
    }
    return pairs;
}

bool ObjectClass::isBackground() const {
    const std::string word = lowered(name);
    return word.contains("background") || word.starts_with("unlabel") || word == "void" ||
           word == "bg";
}

bool Objects::hasKeypoints() const {
    return std::ranges::any_of(list,
                               [](const Object& object) { return !object.keypoints.empty(); });
}

} // namespace auglens
