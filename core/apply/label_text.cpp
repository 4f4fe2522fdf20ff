#include "core/apply/label_text.h"

#include "core/formats/yaml.h"
#include "core/support/text.h"

#include <pugixml.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <ranges>
#include <sstream>

namespace auglens {
namespace {

double hundredths(double value) {
    return std::round(value * 100) / 100;
}

/// The pieces of an object share one mask, so each takes what lies in its own box.
bool isCoveredBy(const Written& sample, const Object& object, int x, int y) {
    const auto id = reinterpret_cast<const std::uint16_t*>(sample.instances.row(y))[x];
    return id != 0 && x + 1 > object.box.x1 && x < object.box.x2 && y + 1 > object.box.y1 &&
           y < object.box.y2 &&
           std::ranges::contains((*sample.objects.covering)[id], object.source);
}

/// COCO's uncompressed run lengths, down the columns, and the pixels in them.
std::pair<Value, std::int64_t> runLengths(const Written& sample, const Object& object) {
    const ImageInfo& info = sample.instances.info();
    Value::List counts;
    std::int64_t area = 0;
    std::int64_t counted = 0;
    for (int x = static_cast<int>(object.box.x1); x < std::min<double>(object.box.x2, info.width);
         ++x) {
        for (int y = static_cast<int>(object.box.y1);
             y < std::min<double>(object.box.y2, info.height); ++y) {
            if (!isCoveredBy(sample, object, x, y))
                continue;
            const std::int64_t place = std::int64_t{x} * info.height + y;
            if (area++ == 0 || place != counted)
                counts.append_range(std::array{place - counted, std::int64_t{0}});
            counts.back() = counts.back().integer() + 1;
            counted = place + 1;
        }
    }
    if (const std::int64_t rest = std::int64_t{info.width} * info.height - counted; rest > 0)
        counts.emplace_back(rest);
    return {Value::Map{{"size", Value::List{info.height, info.width}}, {"counts", counts}}, area};
}

double areaOf(const Polygon& polygon) {
    double twice = 0;
    for (std::size_t i = 0; i < polygon.size(); ++i)
        twice += polygon[i].x * polygon[(i + 1) % polygon.size()].y -
                 polygon[i].y * polygon[(i + 1) % polygon.size()].x;
    return std::abs(twice) / 2;
}

} // namespace

std::string yoloRows(const Written& sample) {
    const ImageInfo& info = sample.picture.info();
    // In even millionths, so that a centre and a size never put an edge past the image.
    const auto share = [](double value, int length) {
        return 2 * std::round(5e5 * value / length) / 1e6;
    };
    const auto pair = [&](Point point) {
        return fmt(" {:.6f} {:.6f}", share(point.x, info.width), share(point.y, info.height));
    };
    std::string rows;
    for (const Object& object : sample.objects.list) {
        const std::string id = std::to_string(sample.objects.classOf(object).id);
        for (const Polygon& polygon : object.polygons)
            rows += std::ranges::fold_left(polygon | std::views::transform(pair), id, std::plus()) +
                    '\n';
        const Box box{share(object.box.x1, info.width), share(object.box.y1, info.height),
                      share(object.box.x2, info.width), share(object.box.y2, info.height)};
        if (!object.polygons.empty() || box.area() <= 0)
            continue;
        rows += fmt("{} {:.6f} {:.6f} {:.6f} {:.6f}", id, (box.x1 + box.x2) / 2,
                    (box.y1 + box.y2) / 2, box.width(), box.height());
        for (const Keypoint& keypoint : object.keypoints)
            rows += fmt("{} {}", pair(keypoint.at), keypoint.visibility);
        rows += '\n';
    }
    return rows;
}

std::string yoloConfig(const ClassList& classes, const std::vector<std::string>& splits,
                       std::size_t keypoints) {
    Value config;
    for (const std::string& split : splits)
        config.set(split, "images/" + split);
    if (splits.empty())
        config.set("train", "images");
    Value::List names;
    Value jointNames;
    for (const ObjectClass& each : classes) {
        names.emplace_back(each.name);
        if (!each.keypointNames.empty())
            jointNames.set(std::to_string(each.id), Value::listOf(each.keypointNames));
    }
    config.set("names", names);
    if (keypoints > 0)
        config.set("kpt_shape", Value::List{keypoints, 3});
    if (keypoints > 0 && !classes.front().lacksFlipIndices) {
        std::vector<int> mirror(keypoints);
        std::ranges::iota(mirror, 0);
        for (const auto [left, right] : classes.front().flipPairs)
            if (std::cmp_less(std::max(left, right), keypoints))
                std::swap(mirror[left], mirror[right]);
        config.set("flip_idx", Value::listOf(mirror));
    }
    if (!jointNames.isNull())
        config.set("kpt_names", jointNames);
    return toYaml(config);
}

std::string maskConfig(const ClassList& classes) {
    Value names;
    for (const ObjectClass& each : classes)
        names.set(std::to_string(each.id), each.name);
    return toYaml(Value::Map{{"names", names}});
}

std::string vocDocument(const Written& sample, const std::string& file) {
    pugi::xml_document xml;
    pugi::xml_node root = xml.append_child("annotation");
    const auto add = [](pugi::xml_node parent, const char* name, const auto& value) {
        parent.append_child(name).text() = value;
    };
    add(root, "filename", file.c_str());
    const ImageInfo& info = sample.picture.info();
    const pugi::xml_node size = root.append_child("size");
    add(size, "width", info.width);
    add(size, "height", info.height);
    add(size, "depth", info.channels);
    for (const Object& object : sample.objects.list) {
        pugi::xml_node node = root.append_child("object");
        add(node, "name", sample.objects.classOf(object).name.c_str());
        add(node, "difficult", object.isDifficult ? 1 : 0);
        // Most readers take whole numbers only. A box keeps at least a pixel.
        const pugi::xml_node box = node.append_child("bndbox");
        const int left = std::min(static_cast<int>(std::lround(object.box.x1)), info.width - 1);
        const int top = std::min(static_cast<int>(std::lround(object.box.y1)), info.height - 1);
        add(box, "xmin", left);
        add(box, "ymin", top);
        add(box, "xmax", std::max(left + 1, static_cast<int>(std::lround(object.box.x2))));
        add(box, "ymax", std::max(top + 1, static_cast<int>(std::lround(object.box.y2))));
    }
    std::ostringstream text;
    xml.save(text, "  ");
    return text.str();
}

Image vocInstances(const Written& sample) {
    const ImageInfo& info = sample.instances.info();
    Image numbers(ImageInfo::of(info.height, info.width, 1,
                                sample.objects.list.size() < 255 ? DType::UInt8 : DType::UInt16));
    std::memset(numbers.data(), 0, numbers.info().byteCount());
    withTypeOf(numbers.info().dtype, [&]<class Type>(Type) {
        for (int number = 0; const Object& object : sample.objects.list) {
            ++number;
            for (int y = static_cast<int>(object.box.y1);
                 y < std::min<double>(object.box.y2, info.height); ++y)
                for (int x = static_cast<int>(object.box.x1);
                     x < std::min<double>(object.box.x2, info.width); ++x)
                    if (isCoveredBy(sample, object, x, y))
                        reinterpret_cast<Type*>(numbers.row(y))[x] = static_cast<Type>(number);
        }
    });
    return numbers;
}

Value cocoAnnotations(const Written& sample) {
    Value::List annotations;
    for (const Object& object : sample.objects.list) {
        const Box box{hundredths(object.box.x1), hundredths(object.box.y1),
                      hundredths(object.box.x2), hundredths(object.box.y2)};
        if (box.area() <= 0)
            continue;
        double area = 0;
        Value::List outlines;
        for (const Polygon& polygon : object.polygons) {
            Value::List numbers;
            for (const auto [x, y] : polygon)
                numbers.append_range(std::array{hundredths(x), hundredths(y)});
            outlines.emplace_back(std::move(numbers));
            area += areaOf(polygon);
        }
        Value segmentation = outlines;
        if (outlines.empty() && !sample.instances.isNull())
            if (const auto [runs, pixels] = runLengths(sample, object); pixels > 0)
                std::tie(segmentation, area) = std::pair(runs, static_cast<double>(pixels));
        Value& entry = annotations.emplace_back(
            Value::Map{{"category_id", sample.objects.classOf(object).id},
                       {"bbox", Value::List{box.x1, box.y1, hundredths(box.width()),
                                            hundredths(box.height())}},
                       {"area", hundredths(area > 0 ? area : box.area())},
                       {"iscrowd", object.isCrowd ? 1 : 0},
                       {"segmentation", segmentation}});
        Value::List numbers;
        for (const Keypoint& keypoint : object.keypoints)
            numbers.append_range(std::array<Value, 3>{
                hundredths(keypoint.at.x), hundredths(keypoint.at.y), keypoint.visibility});
        if (!numbers.empty()) {
            entry.set("keypoints", numbers);
            entry.set("num_keypoints",
                      std::ranges::count_if(object.keypoints, &Keypoint::isPresent));
        }
    }
    return annotations;
}

Value cocoCategories(const ClassList& classes) {
    Value::List categories;
    for (const ObjectClass& each : classes) {
        Value& entry = categories.emplace_back(Value::Map{{"id", each.id}, {"name", each.name}});
        Value::List bones;
        for (const auto [from, to] : each.skeleton)
            bones.emplace_back(Value::List{from + 1, to + 1});
        if (!each.keypointNames.empty()) {
            entry.set("keypoints", Value::listOf(each.keypointNames));
            entry.set("skeleton", bones);
        }
    }
    return categories;
}

} // namespace auglens
