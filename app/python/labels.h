#pragma once

#include "core/pipeline/planner.h"

#include <nanobind/ndarray.h>

/// Boxes and keypoints as Python's arrays.
namespace auglens::python_module {

namespace nb = nanobind;

/// Rows of 4 numbers; groups of rows of x, y and visibility.
using Boxes = nb::ndarray<const double, nb::shape<-1, 4>, nb::c_contig, nb::device::cpu>;
using Keypoints = nb::ndarray<const double, nb::shape<-1, -1, 3>, nb::c_contig, nb::device::cpu>;

/// How a pipeline wants its labels written.
class LabelFormat {
public:
    explicit LabelFormat(const Planner& planner);

    /// The groups of keypoints belong to the boxes if `arePaired`, and else are objects of their
    /// own. `owner` is a partner's index, or -1.
    ObjectsPtr objectsIn(const Boxes* boxes, const Keypoints* keypoints, bool arePaired,
                         const ImageInfo& image, std::int64_t owner) const;

    /// The boxes that are left, and the owner and the row of each; then all keypoints, with 0 as
    /// the third number of a lost one, and for each group its owner, row, length and whether it has
    /// a box.
    nb::tuple arraysOf(const Plan& plan) const;

private:
    std::string m_boxes = "pascal_voc";
    bool m_hasYFirst = false;
    std::shared_ptr<const ClassList> m_classes;
};

/// The settings of boxes or keypoints in the outermost stage that has them; null if none has.
Value settingsIn(const Planner& planner, std::string_view argument);

} // namespace auglens::python_module
