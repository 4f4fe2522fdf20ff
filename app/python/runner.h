#pragma once

#include "app/python/arrays.h"
#include "app/python/labels.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

namespace auglens::python_module {

/// A name, the picture, further rasters by item, boxes, keypoints, and whether those are paired.
using Given = std::tuple<std::string, Pixels, std::vector<std::pair<std::string, Pixels>>,
                         std::optional<Boxes>, std::optional<Keypoints>, bool>;

/// Runs a pipeline on Python's arrays, with the GIL released. Threads may share one.
class Runner {
public:
    /// `text` is a pipeline file as JSON. Throws Error if a stage cannot run.
    explicit Runner(const std::string& text);

    /// What the Python side must know, as JSON.
    std::string describe() const;

    /// None if a stage dropped the sample; else the rasters in their order, whether the picture is
    /// a tensor and has its channels first, and the labels. `partner` gives a Given for an index.
    nb::object run(const Given& given, std::int64_t epoch, std::size_t partners,
                   const nb::object& partner) const;
    /// The indices of the samples that are not dropped; then the same, with the rasters stacked and
    /// a list of labels.
    nb::tuple runBatch(const std::vector<Given>& given, std::int64_t epoch, std::size_t partners,
                       const nb::object& partner, const std::string& device, int currentGpu) const;

private:
    Sample sampleOf(const Given& given, std::int64_t owner) const;
    Partners partnersOf(std::size_t count, const nb::object& partner) const;

    Planner m_planner;
    LabelFormat m_format;
    std::vector<Problem> m_problems;
};

} // namespace auglens::python_module
