#include "core/apply/set_writer.h"

#include "core/apply/label_text.h"
#include "core/dataset/image_file.h"
#include "core/dataset/paths.h"
#include "core/formats/json.h"
#include "core/support/text.h"

#include <map>
#include <ranges>
#include <unordered_set>

namespace auglens {
namespace {

/// Its name without the folders that the layout puts back, and with none that leads elsewhere.
std::string stemFor(const Entry& entry, const Dataset& dataset) {
    std::string folders;
    const Path name(entry.name);
    for (const Path& part : name.parent_path()) {
        const std::string word = lowered(part.string());
        const bool isClass =
            dataset.format == "classes" && part == (*dataset.classes)[entry.classes.front()].name;
        const bool isSplit = entry.splits != 0 && !splitWordIn(word).empty();
        if (isClass || !(word.starts_with('.') || word == "/" || isImageFolder(word) || isSplit))
            folders += part.string() + '/';
    }
    const std::string stem(stemOf(entry.file));
    return dataset.format == "voc"
               ? stem
               : folders + stem +
                     (entry.name.ends_with(baseNameOf(entry.file)) ? "" : fmt("_{}", entry.frame));
}

/// A split's name comes from the data set, and must stay one folder.
std::string asFolder(std::string name) {
    std::ranges::replace_if(
        name, [](char letter) { return letter == '/' || letter == '\\' || letter == '.'; }, '_');
    return name;
}

} // namespace

SetWriter::SetWriter(const Dataset& dataset, Path out, std::optional<int> jpegQuality)
    : m_dataset(dataset), m_out(std::move(out)), m_jpegQuality(jpegQuality) {
    std::unordered_set<std::string> taken;
    for (std::size_t index = 0; index < dataset.entries.size(); ++index) {
        std::string stem = stemFor(dataset.entries[index], dataset);
        // Some file systems ignore the letters' case.
        while (!taken.insert(lowered((dataset.format == "voc" ? "" : splitOf(index)) + '/' + stem))
                    .second)
            stem += fmt("-{}", index);
        m_stems.push_back(std::move(stem));
    }
}

std::string SetWriter::splitOf(std::size_t entry) const {
    const std::uint64_t splits = m_dataset.entries[entry].splits;
    return splits == 0 ? "" : asFolder(m_dataset.splits[std::countr_zero(splits)]);
}

Value SetWriter::write(std::size_t entry, int copy, const Written& sample) const {
    const bool isVoc = m_dataset.format == "voc";
    const ImageInfo& info = sample.picture.info();
    const std::string split = splitOf(entry);
    const std::string name =
        fmt("{}{}_{}", isVoc || split.empty() ? "" : split + '/', m_stems[entry], copy);
    const bool isJpeg = m_jpegQuality && info.dtype == DType::UInt8 && info.channels % 2 == 1;
    const bool isArray = isFloat(info.dtype) || info.channels == 2;
    const std::string picture = name + (isArray ? ".npy" : isJpeg ? ".jpg" : ".png");
    const std::string file = (isVoc ? "JPEGImages/" : "images/") + picture;
    writeOwnFile(m_out / file, isArray  ? encodeNpy(sample.picture)
                               : isJpeg ? encodeJpeg(sample.picture, m_jpegQuality.value_or(0))
                                        : encodePng(sample.picture));
    if (!sample.mask.isNull())
        writeOwnFile(m_out / (isVoc ? "SegmentationClass" : "masks") / (name + ".png"),
                     encodePng(sample.mask));

    Value record = Value::Map{
        {"file", file}, {"entry", entry}, {"width", info.width}, {"height", info.height}};
    if (m_dataset.format == "yolo") {
        writeOwnFile(m_out / "labels" / (name + ".txt"), yoloRows(sample));
        if (sample.objects.hasKeypoints())
            record.set("keypoints",
                       std::ranges::max(sample.objects.list |
                                        std::views::transform([](const Object& object) {
                                            return object.keypoints.size();
                                        })));
    } else if (m_dataset.format == "coco") {
        record.set("annotations", cocoAnnotations(sample));
    } else if (isVoc) {
        writeOwnFile(m_out / "Annotations" / (name + ".xml"), vocDocument(sample, picture));
        if (!sample.instances.isNull())
            writeOwnFile(m_out / "SegmentationObject" / (name + ".png"),
                         encodePng(vocInstances(sample)));
    }
    return record;
}

void SetWriter::finish(
    const std::function<void(const std::function<void(const Value&)>&)>& forEach) const {
    const std::string& format = m_dataset.format;
    const ClassList& classes = *m_dataset.classes;
    // By split. They are text, which takes a tenth of the memory that values would.
    std::map<std::string, std::array<std::string, 2>> parts;
    std::size_t keypoints = 0;
    std::int64_t images = 0;
    std::int64_t annotations = 0;
    const auto append = [](std::string& list, const Value& item) {
        list += (list.empty() ? "" : ",\n") + std::string(trimmed(toJson(item, -1)));
    };
    forEach([&](const Value& record) {
        const auto entry = static_cast<std::size_t>(record["entry"].integer());
        const std::string& file = record["file"].text();
        if (record.find("keypoints"))
            keypoints = std::max<std::size_t>(keypoints, record["keypoints"].integer());
        for (std::size_t split = 0; format == "voc" && split < m_dataset.splits.size(); ++split)
            if ((m_dataset.entries.at(entry).splits >> split & 1) != 0)
                parts[m_dataset.splits[split]][0] += fmt("{}\n", stemOf(file));
        if (format == "voc")
            return;
        const std::string split = splitOf(entry);
        auto& [listed, annotated] = parts[split];
        if (format != "coco")
            return;
        append(listed, Value::Map{{"id", ++images},
                                  {"file_name", file.substr(fmt("images/{}", split).size() +
                                                            (split.empty() ? 0 : 1))},
                                  {"width", record["width"]},
                                  {"height", record["height"]}});
        for (Value annotation : record["annotations"].list()) {
            annotation.set("id", ++annotations);
            annotation.set("image_id", images);
            append(annotated, annotation);
        }
    });
    std::vector<std::string> splits;
    for (const auto& [split, text] : parts) {
        if (format == "coco")
            writeOwnFile(m_out / "annotations" /
                             fmt("instances{}{}.json", split.empty() ? "" : "_", split),
                         fmt("{{\"info\": {{}},\n\"images\": [\n{}],\n\"annotations\": "
                             "[\n{}],\n\"categories\": {}}}\n",
                             text[0], text[1], trimmed(toJson(cocoCategories(classes), -1))));
        else if (format == "voc")
            writeOwnFile(m_out / "ImageSets" /
                             (split.starts_with("segmentation/") ? "Segmentation" : "Main") /
                             (asFolder(std::string(baseNameOf(split))) + ".txt"),
                         text[0]);
        if (!split.empty())
            splits.push_back(split);
    }
    if (format == "yolo")
        writeOwnFile(m_out / "data.yaml", yoloConfig(classes, splits, keypoints));
    else if (format == "masks" && !classes.empty())
        writeOwnFile(m_out / "data.yaml", maskConfig(classes));
}

} // namespace auglens
