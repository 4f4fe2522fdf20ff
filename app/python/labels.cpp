#include "app/python/labels.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <charconv>
#include <cmath>

namespace auglens::python_module {
namespace {

template <class Type>
nb::object arrayOf(std::vector<Type> values, std::initializer_list<std::size_t> shape) {
    values.reserve(1); // NumPy wants an address even for no values
    auto* held = new std::vector<Type>(std::move(values));
    const nb::capsule owner(
        held, [](void* own) noexcept { delete static_cast<std::vector<Type>*>(own); });
    return nb::ndarray<nb::numpy, Type>(held->data(), shape, owner).cast();
}

/// An id is "ROW OWNER", to which mixing appends the partner's name.
void appendOrigin(std::vector<std::int64_t>& origins, const std::string& id) {
    std::int64_t row = 0;
    std::int64_t owner = 0;
    const char* end = id.data() + id.size();
    std::from_chars(std::from_chars(id.data(), end, row).ptr + 1, end, owner);
    origins.append_range(std::array{owner, row});
}

} // namespace

Value settingsIn(const Planner& planner, std::string_view argument) {
    for (const ResolvedStage& each : planner.stages())
        if (each.enabled && each.stage->type == "albumentations.Compose" &&
            !each.stage->args[argument].isNull())
            return each.stage->args[argument];
    return {};
}

LabelFormat::LabelFormat(const Planner& planner)
    : m_hasYFirst(settingsIn(planner, "keypoint_params")["format"] == Value("yx")),
      m_classes(std::make_shared<const ClassList>(
          ClassList{{.name = "object",
                     .flipPairs = planner.input().flipPairs.value_or(std::vector<IndexPair>())}})) {
    if (const Value settings = settingsIn(planner, "bbox_params"); !settings.isNull())
        m_boxes = settings["format"].text();
}

ObjectsPtr LabelFormat::objectsIn(const Boxes* boxes, const Keypoints* keypoints, bool arePaired,
                                  const ImageInfo& image, std::int64_t owner) const {
    if ((boxes ? boxes->shape(0) : 0) + (keypoints ? keypoints->shape(0) : 0) > maxObjects)
        throw Error(fmt("There are more objects than the limit of {}.", maxObjects));
    Objects objects{m_classes};
    const auto add = [&](std::size_t row) -> Object& {
        return objects.list.emplace_back(
            Object{.id = std::to_string(row) + ' ' + std::to_string(owner),
                   .source = static_cast<int>(objects.list.size())});
    };
    const bool isShares = m_boxes == "yolo" || m_boxes == "albumentations";
    for (std::size_t row = 0; boxes && row < boxes->shape(0); ++row) {
        const double* at = boxes->data() + 4 * row;
        if (!std::isfinite(at[0] + at[1] + at[2] + at[3]))
            throw Error(fmt("Box {} is not finite.", row));
        const Box box = m_boxes == "coco"   ? Box{at[0], at[1], at[0] + at[2], at[1] + at[3]}
                        : m_boxes == "yolo" ? Box{at[0] - at[2] / 2, at[1] - at[3] / 2,
                                                  at[0] + at[2] / 2, at[1] + at[3] / 2}
                                            : Box{at[0], at[1], at[2], at[3]};
        add(row).box = isShares ? Box{box.x1 * image.width, box.y1 * image.height,
                                      box.x2 * image.width, box.y2 * image.height}
                                : box;
    }
    for (std::size_t group = 0; keypoints && group < keypoints->shape(0); ++group) {
        Object& object = arePaired ? objects.list.at(group) : add(group);
        object.isBoxLost = !arePaired;
        for (std::size_t index = 0; index < keypoints->shape(1); ++index) {
            const double* at = keypoints->data() + 3 * (group * keypoints->shape(1) + index);
            if (at[2] > 0 && !std::isfinite(at[0] + at[1]))
                throw Error(fmt("Keypoint {} is not finite.", group * keypoints->shape(1) + index));
            object.keypoints.push_back(
                {m_hasYFirst ? Point{at[1], at[0]} : Point{at[0], at[1]},
                 at[2] > 0 ? static_cast<int>(std::min(std::ceil(at[2]), 255.0)) : 0});
        }
    }
    return std::make_shared<const Objects>(std::move(objects));
}

nb::tuple LabelFormat::arraysOf(const Plan& plan) const {
    const bool isShares = m_boxes == "yolo" || m_boxes == "albumentations";
    const double width = isShares ? plan.end->image.width : 1;
    const double height = isShares ? plan.end->image.height : 1;
    std::vector<double> boxes;
    std::vector<double> keypoints;
    std::vector<std::int64_t> boxOrigins;
    std::vector<std::int64_t> keypointOrigins;
    for (const Object& object : listIn(plan.end->objects)) {
        const bool hasBox = !object.isBoxLost && !object.isLost && !object.isAside;
        if (const Box box{object.box.x1 / width, object.box.y1 / height, object.box.x2 / width,
                          object.box.y2 / height};
            hasBox) {
            boxes.append_range(
                m_boxes == "coco"   ? std::array{box.x1, box.y1, box.width(), box.height()}
                : m_boxes == "yolo" ? std::array{(box.x1 + box.x2) / 2, (box.y1 + box.y2) / 2,
                                                 box.width(), box.height()}
                                    : std::array{box.x1, box.y1, box.x2, box.y2});
            appendOrigin(boxOrigins, object.id);
        }
        if (object.keypoints.empty() || object.isAside)
            continue;
        for (const Keypoint& each : object.keypoints)
            keypoints.append_range(std::array<double, 3>{m_hasYFirst ? each.at.y : each.at.x,
                                                         m_hasYFirst ? each.at.x : each.at.y,
                                                         each.isLost ? 0.0 : each.visibility});
        appendOrigin(keypointOrigins, object.id);
        keypointOrigins.append_range(
            std::array<std::int64_t, 2>{std::ssize(object.keypoints), hasBox ? 1 : 0});
    }
    const std::size_t kept = boxes.size() / 4;
    const std::size_t points = keypoints.size() / 3;
    const std::size_t groups = keypointOrigins.size() / 4;
    return nb::make_tuple(arrayOf(std::move(boxes), {kept, 4}),
                          arrayOf(std::move(boxOrigins), {kept, 2}),
                          arrayOf(std::move(keypoints), {points, 3}),
                          arrayOf(std::move(keypointOrigins), {groups, 4}));
}

} // namespace auglens::python_module
