#include "core/dataset/labels/annotations.h"

#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <unordered_map>

namespace auglens {
namespace {

/// The pixels whose centres are inside.
void appendRuns(const Polygon& polygon, const ImageInfo& picture, Runs& runs) {
    const auto cell = [](double position, int length) {
        return static_cast<int>(
            std::clamp(std::ceil(position - 0.5), 0.0, static_cast<double>(length)));
    };
    std::vector<std::pair<int, int>> crossings;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Point a = polygon[i];
        const Point b = polygon[(i + 1) % polygon.size()];
        const int end = cell(std::max(a.y, b.y), picture.height);
        for (int y = cell(std::min(a.y, b.y), picture.height); y < end; ++y)
            crossings.emplace_back(
                y, cell(std::lerp(a.x, b.x, (y + 0.5 - a.y) / (b.y - a.y)), picture.width));
    }
    std::ranges::sort(crossings);
    for (std::size_t i = 0; i + 1 < crossings.size(); i += 2)
        runs.push_back({crossings[i].second, crossings[i].first,
                        crossings[i + 1].second - crossings[i].second});
}

/// Gives each set of overlapping objects a value of its own.
class InstancePainter {
public:
    explicit InstancePainter(const ImageInfo& picture)
        : raster(ImageInfo::of(picture.height, picture.width, 1, DType::UInt16)) {
        std::memset(raster.data(), 0, raster.info().byteCount());
    }

    void paint(int source, const Runs& runs) {
        std::unordered_map<std::uint16_t, std::uint16_t> becomes;
        std::pair<int, std::uint16_t> last{-1, 0};
        for (const Run& run : runs) {
            auto* pixel = reinterpret_cast<std::uint16_t*>(raster.row(run.y)) + run.x;
            const std::ptrdiff_t step = run.isVertical ? raster.info().width : 1;
            for (int i = 0; i < run.length; ++i) {
                std::uint16_t& value = pixel[i * step];
                if (value != last.first) {
                    const auto [found, isNew] = becomes.try_emplace(value);
                    if (isNew)
                        found->second = with(value, source);
                    last = *found;
                }
                value = last.second;
            }
        }
    }

    Image raster;
    std::vector<std::vector<int>> covering{{}};

private:
    std::uint16_t with(std::uint16_t value, int source) {
        if (covering.size() > UINT16_MAX || (value > 0 && covering[value].back() == source))
            return value;
        std::vector<int> sources = covering[value];
        sources.push_back(source);
        covering.push_back(std::move(sources));
        return static_cast<std::uint16_t>(covering.size() - 1);
    }
};

} // namespace

void takeNumberedMasks(Annotations& annotations, const Image& numbered) {
    annotations.masks.resize(annotations.objects.size());
    std::unordered_map<double, Runs*> byNumber;
    for (std::size_t index = 0; index < annotations.objects.size(); ++index)
        byNumber[std::stoi(annotations.objects[index].id)] = &annotations.masks[index];
    byNumber.erase(255); // the outline
    const int width = numbered.info().width;
    for (int y = 0; y < numbered.info().height; ++y) {
        for (int start = 0, x = 0; start < width; start = x) {
            const double number = numbered.at(y, start, 0);
            while (x < width && numbered.at(y, x, 0) == number)
                ++x;
            if (const auto found = byNumber.find(number); found != byNumber.end())
                found->second->push_back({start, y, x - start});
        }
    }
}

void addObjects(Sample& sample, Annotations annotations, std::shared_ptr<const ClassList> classes,
                const ImageInfo& picture) {
    Objects objects{std::move(classes), std::move(annotations.objects)};
    std::vector<Runs>& masks = annotations.masks;
    masks.resize(objects.list.size());
    for (int source = 0; Object& object : objects.list) {
        for (const Polygon& polygon : object.polygons)
            appendRuns(polygon, picture, masks[source]);
        object.source = source++;
    }

    if (!std::ranges::all_of(masks, &Runs::empty)) {
        // The large ones first, so that a small object shows on top of what it lies on.
        std::vector<int> order(masks.size());
        std::ranges::iota(order, 0);
        std::ranges::stable_sort(order, std::greater(),
                                 [&](int source) { return objects.list[source].box.area(); });
        InstancePainter painter(picture);
        for (const int source : order)
            painter.paint(source, masks[source]);
        sample.set(item::instances, Raster::of(painter.raster, Raster::Kind::Mask));
        objects.covering =
            std::make_shared<const std::vector<std::vector<int>>>(std::move(painter.covering));
    }
    sample.set(item::objects, std::make_shared<const Objects>(std::move(objects)));
}

std::string classNameFrom(const Value& name, const std::string& id) {
    const std::string text =
        name.isText() || name.isNull() ? std::string(trimmed(name.text())) : brief(name);
    return text.empty() ? id : text;
}

std::string tally(Entry& entry, int category, const Box& box, double width, double height) {
    ++entry.objectCount;
    if (!std::ranges::contains(entry.classes, category))
        entry.classes.push_back(category);
    if (box.width() <= 0 || box.height() <= 0) {
        entry.hasEmptyBox = true;
        return "the box has no area";
    }
    if (width <= 0 || height <= 0)
        return {};
    // What Albumentations lets through does not count.
    const auto past = [](double low, double high, double length) {
        const double share =
            std::max(-low / length, high / length > 1 + 1.001e-5 ? high / length - 1 : 0);
        return share > 1e-8 ? static_cast<float>(share) : 0;
    };
    const float across = past(box.x1, box.x2, width);
    const float down = past(box.y1, box.y2, height);
    entry.overshoot = {std::max(entry.overshoot[0], across), std::max(entry.overshoot[1], down)};
    if (std::max(across, down) <= roundingOvershoot)
        return {}; // the scan mentions it once for the whole image
    return width == 1 && height == 1
               ? fmt("the box reaches outside the image, by {:.3g}% of its side",
                     100 * std::max(across, down))
               : fmt("the box reaches outside the image, by {:.4g} px",
                     std::max(across * width, down * height));
}

} // namespace auglens
