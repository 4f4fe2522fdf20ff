#include "core/render/overlay.h"

#include "core/backends/cpu/cpu_backend.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace auglens {
namespace {

constexpr Rgb leftColour = 0x3DDC84;
constexpr Rgb rightColour = 0xFF8A3D;
constexpr Rgb middleColour = 0xF2F2F2;
constexpr Rgb ignoredColour = 0xB8B8B8;
/// An area's colour carries this in place of an alpha, so that 0 can mean "no area".
constexpr std::uint32_t present = 0xFF000000;

std::uint32_t premultiplied(Rgb colour, std::uint32_t alpha) {
    return alpha << 24 | ((colour & 0xFF00FF) * alpha >> 8 & 0xFF00FF) |
           ((colour & 0xFF00) * alpha >> 8 & 0xFF00);
}

const ObjectClass* classWithId(const ClassList& classes, int id) {
    const auto found = std::ranges::find(classes, id, &ObjectClass::id);
    return found == classes.end() ? nullptr : &*found;
}

std::uint32_t colourOfMaskId(const ClassList& classes, int id, std::optional<int> ignoreIndex) {
    if (id == ignoreIndex)
        return present | ignoredColour;
    const ObjectClass* named = classWithId(classes, id);
    if (id == 0 && (!named || named->isBackground() || named->name == "0"))
        return 0;
    return present | colourOfClass(named ? named - classes.data() : id);
}

/// A mask as 16-bit ids; all zeros of this size for a null one.
Image idsAt(const Image& mask, int width, int height) {
    if (mask.isNull()) {
        Image zeros(ImageInfo::of(height, width, 1, DType::UInt16));
        std::memset(zeros.data(), 0, zeros.info().byteCount());
        return zeros;
    }
    const Op widen = op::Linear{.low = 0, .high = UINT16_MAX, .dtype = DType::UInt16};
    return cpuBackend()->runOne(mask, {&widen, 1});
}

std::vector<std::uint32_t> instanceColours(const Objects& objects) {
    std::vector<std::uint32_t> bySource(objects.list.size());
    for (const Object& object : objects.list)
        if (!object.isLost)
            bySource[object.source] = present | colourOfClass(object.category);
    std::vector<std::uint32_t> colours{0};
    for (std::size_t value = 1; objects.covering && value < objects.covering->size(); ++value) {
        colours.push_back(0);
        for (const int source : (*objects.covering)[value])
            colours.back() = bySource[source] != 0 ? bySource[source] : colours.back();
    }
    return colours;
}

/// A class's colour, and the longest stretch of it in a row, which is where its name goes.
struct Area {
    std::uint32_t colour = 0;
    int length = 0;
    Point middle;
};

void addTint(Overlay& overlay, const Trace& trace, const Snapshot& point,
             std::optional<int> ignoreIndex, int longestSide) {
    const Objects& objects = *point.objects;
    const ImageInfo& size = point.image;
    const double scale =
        std::min(1.0, static_cast<double>(longestSide) / std::max(size.width, size.height));
    const int width = std::max(1, static_cast<int>(size.width * scale));
    const int height = std::max(1, static_cast<int>(size.height * scale));
    // A mask that a stage left behind has no place on the picture any more, and comes back null.
    const auto thinned = [&](std::optional<int> lane) {
        return lane ? trace.thinnedAt(point, *lane, width, height) : Image();
    };
    const Image mask = thinned(trace.plan().maskLane);
    const Image instances = thinned(trace.plan().instanceLane);
    if (mask.isNull() && instances.isNull())
        return;
    const Image classIds = idsAt(mask, width, height);
    const Image instanceIds = idsAt(instances, width, height);
    const std::vector<std::uint32_t> colours = instanceColours(objects);

    overlay.tint = Image(ImageInfo::of(height, width, 4));
    std::map<int, Area> areas;
    std::vector<std::uint32_t> above(width);
    for (int y = 0; y < height; ++y) {
        const auto* classRow = reinterpret_cast<const std::uint16_t*>(classIds.row(y));
        const auto* instanceRow = reinterpret_cast<const std::uint16_t*>(instanceIds.row(y));
        auto* out = reinterpret_cast<std::uint32_t*>(overlay.tint.row(y));
        std::uint32_t before = 0;
        for (int start = 0, x = 0; start < width; start = x) {
            while (x < width && classRow[x] == classRow[start] &&
                   instanceRow[x] == instanceRow[start])
                ++x;
            const auto [found, isNew] = areas.try_emplace(classRow[start]);
            Area& area = found->second;
            if (isNew && !mask.isNull())
                area.colour = colourOfMaskId(*objects.classes, classRow[start], ignoreIndex);
            if (x - start > area.length)
                area = {area.colour, x - start, {(start + x) / 2.0 / scale, (y + 0.5) / scale}};

            const std::uint32_t colour =
                colours[instanceRow[start]] != 0 ? colours[instanceRow[start]] : area.colour;
            const std::uint32_t fill = colour == 0 ? 0 : premultiplied(colour, 0x46);
            for (int i = start; i < x; ++i) {
                // Where two areas meet, the outline is solid.
                const std::uint32_t beside = i == start && start > 0 && before != colour ? before
                                             : y > 0                                     ? above[i]
                                                                                         : colour;
                out[i] =
                    beside == colour ? fill : premultiplied(colour != 0 ? colour : beside, 0xD0);
                above[i] = colour;
            }
            before = colour;
        }
    }
    for (const auto& [id, area] : areas) {
        const auto isOfIt = [&](const Object& object) { return objects.classOf(object).id == id; };
        if (area.colour != 0 && std::ranges::none_of(objects.list, isOfIt) && areas.size() <= 64)
            overlay.tags.push_back(
                {area.middle, area.colour & ~present,
                 id == ignoreIndex ? fmt("ignored ({})", id) : nameOfMaskId(*objects.classes, id),
                 false, true});
    }
}

void addSkeleton(Overlay& overlay, const Object& object, const ObjectClass& described) {
    const std::vector<Keypoint>& points = object.keypoints;
    std::vector<Rgb> sides(points.size(), middleColour);
    for (const auto [left, right] : described.flipPairs) {
        if (std::cmp_less(std::max(left, right), points.size())) {
            sides[left] = leftColour;
            sides[right] = rightColour;
        }
    }
    for (const auto [a, b] : described.skeleton)
        if (std::cmp_less(std::max(a, b), points.size()) && points[a].isPresent() &&
            points[b].isPresent())
            overlay.bones.push_back({points[a].at, points[b].at,
                                     sides[a] == middleColour ? sides[b]
                                     : sides[b] == middleColour || sides[b] == sides[a]
                                         ? sides[a]
                                         : middleColour});
    for (std::size_t index = 0; index < points.size(); ++index)
        if (points[index].visibility > 0)
            overlay.joints.push_back({points[index].at, sides[index],
                                      points[index].isLost ? 0 : points[index].visibility});
}

Image laneAt(const Trace& trace, const Snapshot& point, std::optional<int> lane) {
    return lane ? trace.imageAt(point, *lane) : Image();
}

} // namespace

Rgb colourOfClass(std::size_t index) {
    // Light enough for dark lettering, and unlike their neighbours in the list.
    constexpr std::array<Rgb, 14> colours{0x4FC3F7, 0xFFD54F, 0x81C784, 0xF48FB1, 0xB39DDB,
                                          0xFFAB66, 0x4DD0C4, 0xDCE775, 0xFF8A80, 0x8C9EFF,
                                          0xE1A4F0, 0xA7FFEB, 0xD7B899, 0xB2FF59};
    return colours[index % colours.size()];
}

std::string nameOfMaskId(const ClassList& classes, int id) {
    const ObjectClass* named = classWithId(classes, id);
    return named ? named->name : std::to_string(id);
}

Overlay overlayAt(const Trace& trace, const Snapshot& point, const OverlayOptions& options,
                  std::optional<int> ignoreIndex, int longestSide) {
    Overlay overlay;
    if (!point.objects)
        return overlay;
    const Objects& objects = *point.objects;
    if (options.masks)
        addTint(overlay, trace, point, ignoreIndex, longestSide);

    for (const Object& object : objects.list) {
        if (object.isAside)
            continue;
        const Rgb colour = colourOfClass(object.category);
        const bool isSelected = options.selected == object.key();
        if (options.boxes || isSelected) {
            overlay.frames.push_back({object.box, colour, object.isBoxLost, isSelected});
            const char* suffix = object.isBoxLost ? " (lost)" : object.isCrowd ? " (crowd)" : "";
            overlay.tags.push_back({{object.box.x1, object.box.y1},
                                    colour,
                                    objects.classOf(object).name + suffix,
                                    object.isBoxLost});
        }
        if (options.keypoints && !object.isLost)
            addSkeleton(overlay, object, objects.classOf(object));
    }
    return overlay;
}

std::optional<ObjectKey> objectAt(const Trace& trace, const Snapshot& point, Point position) {
    if (!point.objects)
        return std::nullopt;
    std::vector<int> covering;
    const Image instances = laneAt(trace, point, trace.plan().instanceLane);
    if (position.x >= 0 && position.y >= 0 && position.x < instances.info().width &&
        position.y < instances.info().height)
        covering = (*point.objects->covering)[static_cast<std::size_t>(
            instances.at(static_cast<int>(position.y), static_cast<int>(position.x), 0))];

    std::optional<ObjectKey> best;
    std::pair<bool, double> bestRank;
    for (const Object& object : point.objects->list) {
        const Box& box = object.box;
        const std::pair rank(!std::ranges::contains(covering, object.source), box.area());
        const bool isHit = position.x >= box.x1 - 2 && position.x <= box.x2 + 2 &&
                           position.y >= box.y1 - 2 && position.y <= box.y2 + 2;
        if (isHit && (!best || rank < bestRank)) {
            best = object.key();
            bestRank = rank;
        }
    }
    return best;
}

} // namespace auglens
