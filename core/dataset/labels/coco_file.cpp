#include "core/dataset/labels/coco_file.h"

#include "core/dataset/byte_reader.h"
#include "core/dataset/labels/coco_shapes.h"
#include "core/formats/json.h"
#include "core/support/text.h"

#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

namespace auglens {
namespace {

namespace json = simdjson::ondemand;

/// What simdjson can index.
constexpr std::uint64_t largestCocoFile = UINT32_MAX;

/// The same text for 7, 7.0 and "7".
std::string idOf(json::value value) {
    if (value.type() == json::json_type::string)
        return std::string(std::string_view(value));
    if (std::int64_t whole = 0; value.get(whole) == simdjson::SUCCESS)
        return std::to_string(whole);
    const std::string_view written = trimmed(value.raw_json());
    const Value number = numberIn(written);
    if (!number.isNumber())
        throw Error(fmt("an id must be a number or text, not {}", written.substr(0, 40)));
    return number.isWhole() && std::abs(number.number()) < 1e15 ? std::to_string(number.integer())
                                                                : std::string(written);
}

double numberOf(json::value value, std::string_view key) {
    double number = NAN;
    if (value.type() == json::json_type::string) {
        if (const Value written = numberIn(trimmed(std::string_view(value))); written.isNumber())
            number = written.number();
    } else if (value.get(number) != simdjson::SUCCESS) {
        number = NAN;
    }
    if (!(std::abs(number) < 1e9))
        throw Error(fmt("“{}” must hold numbers", key));
    return number;
}

/// Reads the three lists in one pass, in whatever order they come.
class Indexer {
public:
    Indexer(CocoFile& file, std::string_view text, const Watch& watch)
        : m_file(file), m_text(text), m_watch(watch) {}

    void readDocument(json::document& document) {
        bool hasImages = false;
        for (json::field field : document.get_object()) {
            hasImages |= field.key() == "images";
            if (field.key() == "images")
                readList(field.value(), &Indexer::readImage);
            else if (field.key() == "annotations")
                readList(field.value(), &Indexer::readAnnotation);
            else if (field.key() == "categories")
                readList(field.value(), &Indexer::readCategory);
        }
        if (!hasImages)
            throw Error("this is not a COCO file: it has no “images”");
        summarise();
    }

    /// Where the item that was being read begins.
    std::uint32_t offset = 0;

private:
    void readList(json::value list, void (Indexer::*read)(json::object)) {
        if (list.is_null())
            return;
        std::size_t count = 0;
        for (json::value item : list.get_array()) {
            offset = static_cast<std::uint32_t>(item.raw_json_token().data() - m_text.data());
            if (count++ % 8192 == 0)
                m_watch.report("Reading labels", offset / static_cast<double>(m_text.size()));
            try {
                if (item.type() != json::json_type::object)
                    throw Error("this must be a map");
                (this->*read)(item.get_object());
            } catch (const Error& error) {
                m_found.push_back({offset, Severity::Error, error.what()});
            }
        }
    }

    std::size_t pictureWith(const std::string& id) {
        const auto [found, isNew] = m_pictures.try_emplace(id, m_file.pictures.size());
        if (isNew)
            m_file.pictures.emplace_back();
        return found->second;
    }

    int categoryWith(const std::string& id) {
        const auto [found, isNew] = m_categories.try_emplace(id, m_file.classes.size());
        if (isNew)
            m_file.classes.push_back({id, numberIn(id).isInteger() ? numberIn(id).integer() : -1});
        return found->second;
    }

    void readImage(json::object image) {
        std::optional<std::string> id;
        Entry entry;
        for (json::field field : image) {
            if (field.key() == "id")
                id = idOf(field.value());
            else if (field.key() == "file_name" && field.value().type() == json::json_type::string)
                entry.name = trimmed(std::string_view(field.value()));
            else if (field.key() == "width" && !field.value().is_null())
                entry.labelledWidth = static_cast<int>(numberOf(field.value(), "width"));
            else if (field.key() == "height" && !field.value().is_null())
                entry.labelledHeight = static_cast<int>(numberOf(field.value(), "height"));
        }
        if (!id || entry.name.empty())
            throw Error("an image needs an “id” and a “file_name”");
        Entry& slot = m_file.pictures[pictureWith(*id)].entry;
        if (!slot.name.empty())
            throw Error(fmt("{} has the same id as {}, so it is left out", entry.name, slot.name));
        std::ranges::replace(entry.name, '\\', '/');
        slot = std::move(entry);
    }

    void readCategory(json::object object) {
        const Value category = parseJson(std::string(std::string_view(object.raw_json())));
        const Value& id = category["id"];
        if (!id.isText() && !id.isWhole())
            throw Error("a category needs an “id”");
        ObjectClass& described =
            m_file.classes[categoryWith(id.isText() ? id.text() : std::to_string(id.integer()))];
        described.name = classNameFrom(category["name"], described.name);
        for (const Value& name : category["keypoints"].list())
            described.keypointNames.push_back(name.text());
        described.flipPairs = flipPairsByName(described.keypointNames);

        // COCO counts the bones' ends from 1, but some tools from 0.
        int least = 1;
        for (const Value& bone : category["skeleton"].list()) {
            const auto isEnd = [](const Value& end) {
                return end.isWhole() && end.number() >= 0 && end.number() < 1e6;
            };
            if (bone.list().size() == 2 && std::ranges::all_of(bone.list(), isEnd))
                least = std::min(least, std::ranges::min(described.skeleton.emplace_back(IndexPair{
                                            static_cast<int>(bone.list()[0].integer()),
                                            static_cast<int>(bone.list()[1].integer())})));
        }
        for (IndexPair& bone : described.skeleton)
            bone = {bone[0] - least, bone[1] - least};
    }

    CocoFile::Extent extentOf(json::value value) const {
        const std::string_view text = trimmed(value.raw_json());
        if (text == "[]" || text == "null")
            return {};
        return {static_cast<std::uint32_t>(text.data() - m_text.data()),
                static_cast<std::uint32_t>(text.size())};
    }

    static std::optional<Box> boxOf(json::value value) {
        if (value.is_null())
            return std::nullopt;
        std::array<double, 4> numbers{};
        std::size_t count = 0;
        if (value.type() == json::json_type::array) {
            for (json::value number : value.get_array())
                numbers[count++ % 4] = numberOf(number, "bbox");
            if (count == 0)
                return std::nullopt;
        }
        if (count != 4)
            throw Error("“bbox” must be [x, y, width, height]");
        return Box{numbers[0], numbers[1], numbers[0] + numbers[2], numbers[1] + numbers[3]};
    }

    void readAnnotation(json::object object) {
        CocoFile::Annotation annotation{.category = -1, .offset = offset};
        std::optional<std::size_t> picture;
        std::optional<Box> box;
        for (json::field field : object) {
            const json::raw_json_string key = field.key();
            if (key == "segmentation")
                annotation.segmentation = extentOf(field.value());
            else if (key == "bbox")
                box = boxOf(field.value());
            else if (key == "image_id")
                picture = pictureWith(idOf(field.value()));
            else if (key == "category_id")
                annotation.category = categoryWith(idOf(field.value()));
            else if (key == "id" && !field.value().is_null())
                annotation.id = idOf(field.value());
            else if (key == "keypoints")
                annotation.keypoints = extentOf(field.value());
            else if (key == "iscrowd")
                annotation.isCrowd =
                    field.value().raw_json_token().find_first_of("1tT") != std::string_view::npos;
        }
        if (!picture || annotation.category < 0)
            throw Error("an annotation needs an “image_id” and a “category_id”");
        const auto parsed = [&](CocoFile::Extent extent) {
            return extent.length == 0
                       ? Value()
                       : parseJson(std::string(m_text.substr(extent.offset, extent.length)));
        };
        annotation.box =
            box ? *box
                : coco::extentOf(parsed(annotation.segmentation), parsed(annotation.keypoints));
        m_file.pictures[*picture].annotations.push_back(std::move(annotation));
    }

    void summarise() {
        for (auto& [entry, annotations] : m_file.pictures) {
            if (entry.name.empty() && !annotations.empty())
                m_found.push_back(
                    {annotations[0].offset, Severity::Error, "no image has this “image_id”"});
            for (const CocoFile::Annotation& each : annotations) {
                entry.hasKeypoints |= each.keypoints.length > 0;
                if (std::string warning = tally(entry, each.category, each.box, entry.labelledWidth,
                                                entry.labelledHeight);
                    !warning.empty())
                    m_found.push_back(
                        {each.offset, Severity::Warning,
                         fmt("annotation {} of {}: {}", each.id, entry.name, warning)});
            }
        }
        std::ranges::sort(m_found, {}, &Found::offset);
        LineCounter lines(m_text);
        for (const Found& each : m_found)
            m_file.problems.push_back(
                {{}, fmt("{}: {}", lines.placeOf(each.offset), each.message), each.severity});
    }

    struct Found {
        std::uint32_t offset;
        Severity severity;
        std::string message;
    };

    CocoFile& m_file;
    std::string_view m_text;
    const Watch& m_watch;
    std::unordered_map<std::string, std::size_t> m_pictures;
    std::unordered_map<std::string, int> m_categories;
    std::vector<Found> m_found;
};

} // namespace

CocoFile CocoFile::read(const Path& path, const Watch& watch) {
    std::string text = readFile(path, largestCocoFile, simdjson::SIMDJSON_PADDING);
    if (text.empty())
        throw Error("the file is empty");
    CocoFile file{path, std::filesystem::last_write_time(path)};
    Indexer indexer(file, text, watch);
    try {
        json::parser parser;
        json::document document = parser.iterate(text.data(), text.size(), text.capacity());
        indexer.readDocument(document);
    } catch (const simdjson::simdjson_error& error) {
        // The faster parser does not say where a file breaks.
        requireValidJson(text);
        throw Error(fmt("{}: this is not laid out as COCO is ({})",
                        LineCounter(text).placeOf(indexer.offset), error.what()));
    }
    return file;
}

Annotations CocoFile::objectsOf(std::size_t picture, const ImageInfo& size) const {
    std::ifstream stream = openFile(path);
    if (std::filesystem::last_write_time(path) != modified)
        throw Error(std::string(changedSinceOpening));
    if (pictures[picture].annotations.size() > maxObjects)
        throw Error(fmt("this image has more objects than the limit of {}", maxObjects));
    ByteReader reader(stream);
    const auto parsed = [&](Extent extent) {
        return extent.length == 0 ? Value() : parseJson(reader.bytes(extent.offset, extent.length));
    };

    Annotations read;
    std::unordered_set<std::string> ids;
    for (const Annotation& annotation : pictures[picture].annotations) {
        Object& object = read.objects.emplace_back(Object{.id = annotation.id,
                                                          .category = annotation.category,
                                                          .isCrowd = annotation.isCrowd,
                                                          .box = annotation.box});
        if (object.id.empty() || !ids.insert(object.id).second)
            object.id += fmt("#{}", read.objects.size());
        Runs& runs = read.masks.emplace_back();
        try {
            object.keypoints = coco::keypointsIn(parsed(annotation.keypoints));
            const Value segmentation = parsed(annotation.segmentation);
            object.polygons = coco::polygonsIn(segmentation);
            runs = coco::runsIn(segmentation, &size);
        } catch (const Error& error) {
            read.faults.push_back(fmt("annotation {}: {}", object.id, error.what()));
        }
    }
    return read;
}

} // namespace auglens
