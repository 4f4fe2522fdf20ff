// Pascal VOC's XML files. Coordinates are taken as written, without the 1-based correction.

#include "core/dataset/labels/annotations.h"
#include "core/dataset/survey.h"
#include "core/support/text.h"

#include <pugixml.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

namespace auglens {
namespace {

/// In the order of their values in the challenge's masks, from 1.
constexpr auto challengeClasses = std::to_array<std::string_view>(
    {"aeroplane", "bicycle",     "bird",  "boat",        "bottle", "bus",      "car",
     "cat",       "chair",       "cow",   "diningtable", "dog",    "horse",    "motorbike",
     "person",    "pottedplant", "sheep", "sofa",        "train",  "tvmonitor"});

struct Row {
    int line = 0;
    std::string name;
    Box box;
    /// Why it cannot be used; empty if it can.
    std::string fault;
    bool isDifficult = false;
};

struct Document {
    int width = 0;
    int height = 0;
    std::vector<Row> rows;
};

std::optional<double> numberAt(pugi::xml_node parent, const char* name) {
    const Value number = numberIn(parent.child_value(name));
    return number.isNumber() && std::abs(number.number()) < 1e9 ? std::optional(number.number())
                                                                : std::nullopt;
}

Document readDocument(const Path& file) {
    const std::string text = readText(file, largestLabelFile);
    LineCounter lines(text);
    pugi::xml_document xml;
    if (const auto parsed = xml.load_buffer(text.data(), text.size(),
                                            pugi::parse_default | pugi::parse_trim_pcdata);
        !parsed)
        throw Error(fmt("line {}: this is not valid XML ({})", lines.at(parsed.offset),
                        parsed.description()));
    const pugi::xml_node root = xml.child("annotation");
    if (!root)
        throw Error("this is not a VOC file: it has no <annotation>");

    Document document{static_cast<int>(numberAt(root.child("size"), "width").value_or(0)),
                      static_cast<int>(numberAt(root.child("size"), "height").value_or(0))};
    for (const pugi::xml_node object : root.children("object")) {
        if (document.rows.size() == maxObjects)
            throw Error(fmt("it has more objects than the limit of {}", maxObjects));
        Row& row =
            document.rows.emplace_back(lines.at(object.offset_debug()), object.child_value("name"));
        const auto side = [&](const char* name) {
            const std::optional<double> number = numberAt(object.child("bndbox"), name);
            if (!number && row.fault.empty())
                row.fault = fmt("<{}> in <bndbox> must be a number, not {}", name,
                                brief(object.child("bndbox").child_value(name)));
            return number.value_or(0);
        };
        row.box = {side("xmin"), side("ymin"), side("xmax"), side("ymax")};
        row.isDifficult = numberAt(object, "difficult").value_or(0) != 0;
        if (row.name.empty())
            row.fault = "the object has no <name>";
    }
    return document;
}

/// Numbers the classes in a way that does not depend on the order in which threads met them.
std::map<std::string, int> settleClasses(Survey& survey, const std::map<std::string, int>& asMet) {
    survey.classes.clear();
    const auto isKnown = [](const auto& each) {
        return std::ranges::contains(challengeClasses, each.first);
    };
    if (std::ranges::all_of(asMet, isKnown))
        for (const std::string_view name : challengeClasses)
            survey.classes.push_back({std::string(name), std::ssize(survey.classes) + 1});
    else
        for (const auto& [name, number] : asMet)
            survey.classes.push_back({name});

    std::map<std::string, int> indices;
    for (const ObjectClass& each : survey.classes)
        indices.emplace(each.name, indices.size());
    std::vector<int> renumbered(asMet.size());
    for (const auto& [name, number] : asMet)
        renumbered[number] = indices[name];
    for (Entry& entry : survey.dataset.entries)
        for (int& category : entry.classes)
            category = renumbered[category];
    return indices;
}

void readImageSets(Survey& survey) {
    for (const std::string& file : survey.labelFilesEndingIn(".txt")) {
        const std::vector<std::string> folders = foldersOf(file);
        // Lists such as "cat_train" name every image, with a flag beside it.
        if (!std::ranges::contains(folders, "imagesets") || stemOf(file).contains('_'))
            continue;
        if (folders.back() == "main" || folders.back() == "imagesets")
            survey.markListed(survey.pathOf(file), stemOf(file));
        else if (folders.back() == "segmentation")
            survey.markListed(survey.pathOf(file), fmt("segmentation/{}", stemOf(file)));
    }
}

} // namespace

std::vector<std::string> findVoc(const Survey& survey) {
    std::vector<std::string> files = survey.labelFilesEndingIn(".xml");
    if (files.empty())
        return {};
    const PictureFinder pictures = survey.finder();
    const auto hasPicture = [&](const std::string& file) {
        return !pictures.find(stemOf(file), file).pictures.empty();
    };
    return std::ranges::any_of(files, hasPicture) ? files : std::vector<std::string>();
}

void readVoc(Survey& survey, const std::vector<std::string>& files) {
    survey.pairUp(files, &Entry::labelFile);
    std::mutex mutex;
    std::map<std::string, int> asMet;
    survey.readEach([&](Entry& entry) {
        const Document document = readDocument(survey.dataset.root / entry.labelFile);
        entry.labelledWidth = document.width;
        entry.labelledHeight = document.height;
        std::vector<FileProblem> problems;
        const std::scoped_lock lock(mutex);
        for (const Row& row : document.rows) {
            const bool isUsable = row.fault.empty();
            const std::string message =
                isUsable ? tally(entry, asMet.try_emplace(row.name, asMet.size()).first->second,
                                 row.box, document.width, document.height)
                         : row.fault;
            if (!message.empty())
                problems.push_back({entry.labelFile, fmt("line {}: {}", row.line, message),
                                    isUsable ? Severity::Warning : Severity::Error});
        }
        return problems;
    });
    readImageSets(survey);
    survey.shortenNames([](const Entry& entry) {
        constexpr std::string_view folder = "JPEGImages/";
        return entry.file.starts_with(folder) ? entry.file.substr(folder.size()) : entry.file;
    });

    survey.dataset.readObjects = [root = survey.dataset.root,
                                  indices = settleClasses(survey, asMet)](const Entry& entry,
                                                                          const ImageInfo&) {
        Annotations read;
        int number = 0;
        for (const Row& row : readDocument(root / entry.labelFile).rows) {
            ++number;
            if (!row.fault.empty())
                continue;
            if (!indices.contains(row.name))
                throw Error(std::string(changedSinceOpening));
            read.objects.push_back({.id = std::to_string(number),
                                    .category = indices.at(row.name),
                                    .isDifficult = row.isDifficult,
                                    .box = row.box});
        }
        return read;
    };
}

} // namespace auglens
