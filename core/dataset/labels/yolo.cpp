// YOLO's text files: boxes, polygons and poses, in shares of the image's sides.

#include "core/dataset/labels/annotations.h"
#include "core/dataset/survey.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <expected>
#include <ranges>

namespace auglens {
namespace {

/// The config's kpt_shape; zeros if it has none.
struct PoseShape {
    std::size_t count = 0;
    std::size_t numbers = 0;
};

/// How many numbers each keypoint has; 0 for a box or a polygon. With no config, only the
/// visibility flags give a pose away.
std::size_t poseNumbersIn(const std::vector<double>& row, PoseShape shape) {
    if (shape.count > 0)
        return row.size() == 5 + shape.count * shape.numbers ? shape.numbers : 0;
    if (row.size() < 8 || (row.size() - 5) % 3 != 0)
        return 0;
    bool cannotBePolygon = row.size() % 2 == 0;
    for (std::size_t i = 7; i < row.size(); i += 3) {
        if (row[i] != 0 && row[i] != 1 && row[i] != 2)
            return 0;
        cannotBePolygon |= row[i] == 2;
    }
    return cannotBePolygon ? 3 : 0;
}

/// `category` is the class id as written, and the coordinates stay shares.
std::expected<Object, std::string> objectIn(std::string line, PoseShape shape) {
    for (std::size_t at = 0; (at = line.find("\xC2\xA0", at)) != std::string::npos;)
        line.replace(at, 2, " ");
    std::ranges::replace(line, '\t', ' ');
    std::vector<double> row;
    for (const auto part : std::views::split(line, ' ')) {
        const std::string_view word(part);
        if (const Value number = numberIn(word);
            number.isNumber() && std::isfinite(number.number()))
            row.push_back(number.number());
        else if (!word.empty())
            return std::unexpected(
                fmt("{} is not a number{}", brief(word),
                    word.contains(',') ? "; separate with spaces, and write decimals with a point"
                                       : ""));
    }
    if (row.empty() || row[0] < 0 || row[0] > UINT16_MAX || row[0] != std::floor(row[0]))
        return std::unexpected("the class must be a whole number from 0 to 65535");

    Object object{.category = static_cast<int>(row[0])};
    const std::size_t poseNumbers = poseNumbersIn(row, shape);
    if (poseNumbers > 0 || row.size() == 5 || row.size() == 6) { // a sixth is a prediction's score
        object.box = {row[1] - row[3] / 2, row[2] - row[4] / 2, row[1] + row[3] / 2,
                      row[2] + row[4] / 2};
        for (std::size_t i = 5; poseNumbers > 0 && i < row.size(); i += poseNumbers) {
            const bool isSet = row[i] >= 0 && row[i + 1] >= 0 && row[i] + row[i + 1] > 0;
            const double flag = poseNumbers == 3 ? std::clamp(std::ceil(row[i + 2]), 0.0, 2.0)
                                : isSet          ? 2
                                                 : 0;
            object.keypoints.push_back({{row[i], row[i + 1]}, static_cast<int>(flag)});
        }
    } else if (row.size() >= 7 && row.size() % 2 == 1 && shape.count == 0) {
        Polygon& polygon = object.polygons.emplace_back();
        for (std::size_t i = 1; i < row.size(); i += 2)
            polygon.push_back({row[i], row[i + 1]});
        object.box = Box::around(polygon);
    } else if (shape.count > 0) {
        return std::unexpected(fmt("it has {} numbers, and kpt_shape calls for {}", row.size(),
                                   5 + shape.count * shape.numbers));
    } else {
        return std::unexpected(
            fmt("it has {} numbers; a box has 5, and a polygon an odd count from 7", row.size()));
    }
    if (std::max(object.box.x2, object.box.y2) > 2)
        return std::unexpected("the coordinates look like pixels, but must be shares from 0 to 1");
    return object;
}

/// Calls `take` with the number and the result of each line that is not blank.
template <class Take>
void forEachRow(const Path& file, PoseShape shape, Take take) {
    const std::string text = readText(file, largestLabelFile);
    const std::vector<std::string_view> lines = linesOf(text);
    if (lines.size() > maxObjects)
        throw Error(fmt("it has more lines than the limit of {}", maxObjects));
    for (std::size_t index = 0; index < lines.size(); ++index)
        if (!lines[index].empty() && !lines[index].starts_with('#'))
            take(index + 1, objectIn(std::string(lines[index]), shape));
}

PoseShape poseShapeIn(const Value& config) {
    const Value::List& shape = config["kpt_shape"].list();
    const bool isValid = shape.size() == 2 && shape[0].isWhole() && shape[0].number() >= 1 &&
                         shape[0].number() < 1e5 && (shape[1] == Value(2) || shape[1] == Value(3));
    return isValid ? PoseShape{static_cast<std::size_t>(shape[0].integer()),
                               static_cast<std::size_t>(shape[1].integer())}
                   : PoseShape{};
}

void describeKeypoints(ObjectClass& described, const Value& config) {
    for (const Value& name : config["kpt_names"][std::to_string(described.id)].list())
        described.keypointNames.push_back(name.text());
    described.flipPairs = flipPairsByName(described.keypointNames);
    const Value::List& mirror = config["flip_idx"].list();
    described.lacksFlipIndices = mirror.empty();
    for (int index = 0; std::cmp_less(index, mirror.size()); ++index) {
        if (!mirror[index].isWhole() || mirror[index].number() <= index ||
            mirror[index].integer() >= std::ssize(mirror))
            continue;
        const int other = static_cast<int>(mirror[index].integer());
        const auto has = [&](IndexPair pair) {
            return std::ranges::contains(described.flipPairs, pair);
        };
        if (!has({index, other}) && !has({other, index}))
            described.flipPairs.push_back({index, other});
    }
    if (poseShapeIn(config).count == 17) // COCO's people, whose bones the format does not list
        described.skeleton = {{15, 13}, {13, 11}, {16, 14}, {14, 12}, {11, 12}, {5, 11}, {6, 12},
                              {5, 6},   {5, 7},   {6, 8},   {7, 9},   {8, 10},  {1, 2},  {0, 1},
                              {0, 2},   {1, 3},   {2, 4},   {3, 5},   {4, 6}};
}

/// Afterwards a class id is its own index, with a number for a name where none was given.
void completeClasses(Survey& survey) {
    std::int64_t count = 0;
    for (const ObjectClass& each : survey.classes)
        count = std::max(count, each.id + 1);
    for (const Entry& entry : survey.dataset.entries)
        for (const int id : entry.classes)
            count = std::max<std::int64_t>(count, id + 1);
    ClassList all;
    for (std::int64_t id = 0; id < count; ++id)
        all.push_back({std::to_string(id), id});
    for (const ObjectClass& each : survey.classes)
        all[each.id].name = each.name;
    for (ObjectClass& each : all)
        describeKeypoints(each, survey.config);
    survey.classes = std::move(all);
}

void scale(Object& object, double width, double height) {
    const auto scaled = [&](Point point) { return Point{point.x * width, point.y * height}; };
    object.box = {object.box.x1 * width, object.box.y1 * height, object.box.x2 * width,
                  object.box.y2 * height};
    for (Keypoint& keypoint : object.keypoints)
        keypoint.at = scaled(keypoint.at);
    for (Polygon& polygon : object.polygons)
        std::ranges::transform(polygon, polygon.begin(), scaled);
}

} // namespace

std::vector<std::string> findYolo(const Survey& survey) {
    std::vector<std::string> files = survey.labelFilesEndingIn(".txt");
    if (files.empty())
        return {};
    const PictureFinder pictures = survey.finder();
    const auto isInLabels = [](const std::string& file) {
        return std::ranges::contains(foldersOf(file), "labels");
    };
    const auto hasPicture = [&](const std::string& file) {
        return !pictures.find(stemOf(file), file).pictures.empty();
    };
    std::erase_if(files, [&](const std::string& file) {
        return namesClasses(file) || !(isInLabels(file) || hasPicture(file));
    });

    // Captions lie beside pictures under the same names, so there the content decides.
    int tried = 0;
    for (const std::string& file : files | std::views::filter(hasPicture)) {
        bool isLabels = isInLabels(file);
        try {
            if (!isLabels)
                forEachRow(survey.pathOf(file), {},
                           [&](std::size_t, const auto& row) { isLabels |= row.has_value(); });
        } catch (const Error&) {
            continue; // reported when it is read, if its neighbours are labels
        }
        if (isLabels)
            return files;
        if (++tried == 200)
            break;
    }
    return {};
}

void readYolo(Survey& survey, const std::vector<std::string>& files) {
    readNamesFile(survey);
    survey.pairUp(files, &Entry::labelFile);
    const PoseShape shape = poseShapeIn(survey.config);
    const auto named = survey.classes.empty()
                           ? INT64_MAX
                           : std::ranges::max(survey.classes, {}, &ObjectClass::id).id + 1;
    survey.readEach([&](Entry& entry) {
        std::vector<FileProblem> problems;
        forEachRow(
            survey.dataset.root / entry.labelFile, shape, [&](std::size_t line, const auto& row) {
                std::string message =
                    row ? tally(entry, row->category, row->box, 1, 1) : row.error();
                if (row && row->category >= named)
                    message = fmt("class {} has no name; there are {}", row->category, named);
                if (!message.empty())
                    problems.push_back({entry.labelFile, fmt("line {}: {}", line, message),
                                        row ? Severity::Warning : Severity::Error});
                entry.hasKeypoints |= row && !row->keypoints.empty();
            });
        return problems;
    });
    completeClasses(survey);

    survey.dataset.readObjects = [root = survey.dataset.root, shape,
                                  classes = std::ssize(survey.classes)](const Entry& entry,
                                                                        const ImageInfo& picture) {
        Annotations read;
        forEachRow(root / entry.labelFile, shape, [&](std::size_t line, auto row) {
            if (!row)
                return;
            if (row->category >= classes)
                throw Error(std::string(changedSinceOpening));
            row->id = std::to_string(line);
            scale(*row, picture.width, picture.height);
            read.objects.push_back(*std::move(row));
        });
        return read;
    };
}

} // namespace auglens
