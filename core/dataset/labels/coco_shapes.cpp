#include "core/dataset/labels/coco_shapes.h"

#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace auglens::coco {
namespace {

double numberOf(const Value& value) {
    const Value number = value.isText() ? numberIn(value.text()) : value;
    if (!number.isNumber() || !(std::abs(number.number()) < 1e9))
        throw Error(fmt("{} is not a number that fits an image", brief(value)));
    return number.number();
}

Polygon polygonOf(const Value::List& numbers) {
    if (numbers.size() % 2 != 0)
        throw Error("a polygon has an odd count of numbers");
    Polygon polygon;
    for (std::size_t i = 0; i < numbers.size(); i += 2)
        polygon.push_back({numberOf(numbers[i]), numberOf(numbers[i + 1])});
    return polygon;
}

/// Each count is a signed number in groups of five bits, low group first, with a sixth bit for
/// "more follow", written from the character 0. From the fourth on, it is a difference from the
/// count two before.
std::vector<std::int64_t> unpackCounts(const std::string& text) {
    std::vector<std::int64_t> counts;
    std::int64_t number = 0;
    int bits = 0;
    for (const char letter : text) {
        const std::int64_t group = letter - '0';
        if (group < 0 || group > 63 || bits > 30)
            throw Error("the RLE string is damaged");
        number |= (group & 31) << bits;
        bits += 5;
        if (group >= 32)
            continue;
        number -= group >= 16 ? std::int64_t{1} << bits : 0;
        counts.push_back(number + (counts.size() > 2 ? counts[counts.size() - 2] : 0));
        number = bits = 0;
    }
    return counts;
}

} // namespace

std::vector<Polygon> polygonsIn(const Value& segmentation) {
    const Value::List& parts = segmentation.list();
    std::vector<Polygon> polygons;
    if (!parts.empty() && !parts[0].isList())
        polygons.push_back(polygonOf(parts)); // some tools leave the outer list out
    else
        for (const Value& part : parts)
            polygons.push_back(polygonOf(part.list()));
    std::erase_if(polygons, [](const Polygon& polygon) { return polygon.size() < 3; });
    return polygons;
}

Runs runsIn(const Value& segmentation, const ImageInfo* picture) {
    if (!segmentation.isMap())
        return {};
    const Value::List& size = segmentation["size"].list();
    if (size.size() != 2)
        throw Error("an RLE mask needs “size”: [height, width]");
    const auto height = static_cast<std::int64_t>(numberOf(size[0]));
    const auto width = static_cast<std::int64_t>(numberOf(size[1]));
    if (picture ? height != picture->height || width != picture->width
                : std::min(height, width) < 1 || std::max(height, width) > maxSide)
        throw Error(fmt("the RLE mask is {}×{}, which is not the picture's size", width, height));

    std::vector<std::int64_t> counts = unpackCounts(segmentation["counts"].text());
    for (const Value& count : segmentation["counts"].list())
        counts.push_back(static_cast<std::int64_t>(numberOf(count)));
    // The counts alternate between outside and inside, down the columns.
    Runs runs;
    std::int64_t position = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        const std::int64_t end = position + counts[i];
        if (counts[i] < 0 || end > width * height)
            throw Error("the RLE counts do not fit the mask's size");
        while (i % 2 == 1 && position < end) {
            const std::int64_t length = std::min(end - position, height - position % height);
            runs.push_back({static_cast<int>(position / height),
                            static_cast<int>(position % height), static_cast<int>(length), true});
            position += length;
        }
        position = end;
    }
    return runs;
}

std::vector<Keypoint> keypointsIn(const Value& numbers) {
    const Value::List& list = numbers.list();
    if (list.size() % 3 != 0)
        throw Error("“keypoints” must hold x, y and visibility for each");
    std::vector<Keypoint> keypoints;
    for (std::size_t i = 0; i < list.size(); i += 3)
        keypoints.push_back(
            {{numberOf(list[i]), numberOf(list[i + 1])},
             static_cast<int>(std::clamp(std::ceil(numberOf(list[i + 2])), 0.0, 2.0))});
    return keypoints;
}

Box extentOf(const Value& segmentation, const Value& keypoints) {
    std::vector<Point> points;
    for (const Polygon& polygon : polygonsIn(segmentation))
        points.append_range(polygon);
    for (const Run& run : runsIn(segmentation, nullptr))
        points.append_range(std::array{Point{run.x + 0.0, run.y + 0.0},
                                       Point{run.x + 1.0, run.y + run.length + 0.0}});
    if (points.empty())
        for (const Keypoint& keypoint : keypointsIn(keypoints))
            if (keypoint.isPresent())
                points.push_back(keypoint.at);
    if (points.empty())
        throw Error("it has no “bbox”, and no other shape");
    return Box::around(points);
}

} // namespace auglens::coco
