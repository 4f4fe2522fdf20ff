#pragma once

#include "core/dataset/dataset.h"

/// What the readers of all label formats share.
namespace auglens {

/// For a file that has one image's labels, or lists names.
inline constexpr std::uint64_t largestLabelFile = std::uint64_t{256} << 20;
/// Up to this share of the image, a box that reaches past it is put down to rounding.
inline constexpr float roundingOvershoot = 0.01F;
inline constexpr std::string_view changedSinceOpening =
    "it has changed since the data set was opened; reload the images";

/// `length` pixels from (x, y), along a row or down a column.
struct Run {
    int x = 0;
    int y = 0;
    int length = 0;
    bool isVertical = false;
};
using Runs = std::vector<Run>;

/// One image's objects as they were read.
struct Annotations {
    std::vector<Object> objects;
    /// For each object that has pixels instead of polygons; it may be shorter than `objects`.
    std::vector<Runs> masks;
    /// Parts that were left out, which opening the data set did not notice.
    std::vector<std::string> faults;
};

/// Gives each object the pixels whose value is its id, as in VOC's SegmentationObject.
void takeNumberedMasks(Annotations& annotations, const Image& numbered);

/// Adds the objects and, if any has polygons or pixels, the raster of their masks.
void addObjects(Sample& sample, Annotations annotations, std::shared_ptr<const ClassList> classes,
                const ImageInfo& picture);

/// `id` stands in for a name that is missing or blank.
std::string classNameFrom(const Value& name, const std::string& id);

/// Counts an object in the summary of its entry. `width` and `height` are the picture's in the
/// box's units, or 0 if unknown. Returns a warning about the box, or nothing.
std::string tally(Entry& entry, int category, const Box& box, double width, double height);

} // namespace auglens
