#pragma once

#include "core/labels/history.h"
#include "core/ops/op.h"
#include "core/sample/objects.h"

#include <functional>

namespace auglens {

/// Moves labels where a matrix cannot; see bends.h. Each part that is set takes its matrix's place.
struct Bend {
    /// Its parts; there may be none.
    std::function<std::vector<Box>(const Box&)> box;
    /// Gets all that are present, in order, and may mark some as lost.
    std::function<void(std::span<Keypoint* const>)> keypoints;
    std::function<std::vector<Polygon>(const Polygon&)> outline;
};

/// How one op moves labels. A transform changes the parts in which its library differs.
struct Motion {
    /// The sizes before and after.
    int fromWidth = 0;
    int fromHeight = 0;
    int width = 0;
    int height = 0;

    /// What really happens to the picture, with a pixel as a unit square. Polygons follow it.
    op::Affine pixels;
    op::Affine boxes;
    /// Flips and warps take a keypoint as a pixel's index, and resizing as a position.
    op::Affine keypoints;
    Bend bend;

    /// A turned box encloses its inscribed ellipse instead of its corners.
    bool isEllipse = false;
    /// How many mirrored copies of the image a reflecting border adds on each side.
    struct Copies {
        double left = 0;
        double right = 0;
        double top = 0;
        double bottom = 0;
    } boxCopies, keypointCopies;
    /// What ends up wholly outside is dropped at once, whatever the filter says.
    bool dropsBoxesOutside = false;
    bool dropsKeypointsOutside = false;
    /// Boxes are cut to the image, and kept even if nothing is left of them.
    bool clampsBoxes = false;
    /// What an outline has outside is pressed onto the edge, and not cut off.
    bool clampsOutlines = false;
    /// Left and right keypoints change slots.
    bool swapsPairs = false;
    /// Which those are, if not their class's.
    std::optional<std::vector<IndexPair>> pairs;

    static Motion of(const Op& op, const ImageInfo& before);
};

/// For a library that gives a reflected object no label.
void withoutReflections(Motion& motion);

bool holdsCentreOf(const op::Crop& window, const Box& box);
/// Their intersection over their union.
double overlapOf(const op::Crop& window, const Box& box);
bool covers(const op::Crop& rectangle, Point point);
/// Cuts off what is outside.
Polygon clippedTo(Polygon polygon, const Box& bounds);

/// The copies that cover both the image and where `matrix` takes it.
Motion::Copies copiesUnder(const op::Affine& matrix, int width, int height);

/// Moves every object and adds the reflected and the split pieces; filtering comes after. Throws
/// std::length_error past maxObjects.
void moveObjects(Objects& objects, const Motion& motion, History& history);

} // namespace auglens
