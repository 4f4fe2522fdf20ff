#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace auglens {

/// Per image, counting the pieces that a reflecting border makes.
inline constexpr std::size_t maxObjects = 100'000;

struct Point {
    double x = 0;
    double y = 0;
};

/// In pixels; a pixel is a unit square, so the whole image is 0, 0, width, height.
struct Box {
    double x1 = 0;
    double y1 = 0;
    double x2 = 0;
    double y2 = 0;

    double width() const { return x2 - x1; }
    double height() const { return y2 - y1; }
    double area() const { return width() * height(); }
    Box clippedTo(double imageWidth, double imageHeight) const;
    /// `points` must not be empty.
    static Box around(const std::vector<Point>& points);
};

struct Keypoint {
    Point at;
    /// COCO's: 0 not labelled, 1 hidden, 2 visible.
    int visibility = 0;
    /// It keeps its slot and goes on moving, but training no longer has it.
    bool isLost = false;

    bool isPresent() const { return visibility > 0 && !isLost; }
};

using Polygon = std::vector<Point>;
using IndexPair = std::array<int, 2>;

struct ObjectClass {
    std::string name;
    /// Its value in class masks; -1 if it has none.
    std::int64_t id = -1;
    std::vector<std::string> keypointNames;
    /// Indices of keypoints, counted from 0. A pair has the left one first, where names tell.
    std::vector<IndexPair> skeleton;
    std::vector<IndexPair> flipPairs;
    /// It is from a YOLO data set that has no “flip_idx”, whatever the names suggest.
    bool lacksFlipIndices = false;

    /// By its name.
    bool isBackground() const;
};
using ClassList = std::vector<ObjectClass>;

/// Pairs names such as "left_eye" and "right_eye", "l_ear" and "r_ear", or "WristL" and "WristR".
std::vector<IndexPair> flipPairsByName(const std::vector<std::string>& names);

/// One piece of one object: its source and its piece.
using ObjectKey = std::pair<int, int>;

struct Object {
    /// As the data set has it, or else its number in the label file.
    std::string id;
    /// Its place among the sample's objects at the start, which all its pieces share.
    int source = 0;
    /// 0 for the object itself; copies in a reflecting border count up from 1.
    int piece = 0;
    /// An index into the classes.
    int category = 0;
    bool isCrowd = false;
    /// VOC's flag.
    bool isDifficult = false;

    Box box;
    std::vector<Keypoint> keypoints;
    std::vector<Polygon> polygons;

    /// What is lost goes on moving, so that it can be shown where it would have been.
    bool isBoxLost = false;
    /// Training has nothing left of it.
    bool isLost = false;
    /// It is no part of this sample, as the others are to a top-down person, so it is not shown.
    bool isAside = false;

    ObjectKey key() const { return {source, piece}; }
};

/// The objects of one image. It is shared, so a change makes a copy.
struct Objects {
    std::shared_ptr<const ClassList> classes;
    std::vector<Object> list;
    /// For each value of the sample's instance raster, the sources that cover such a pixel, the
    /// topmost last. One raster so holds all masks, overlaps included.
    std::shared_ptr<const std::vector<std::vector<int>>> covering;

    const ObjectClass& classOf(const Object& object) const { return (*classes)[object.category]; }
    bool hasKeypoints() const;
};
using ObjectsPtr = std::shared_ptr<const Objects>;

/// Empty for null.
inline std::span<const Object> listIn(const ObjectsPtr& objects) {
    return objects ? objects->list : std::span<const Object>();
}

} // namespace auglens
