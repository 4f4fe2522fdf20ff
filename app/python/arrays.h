#pragma once

#include "core/sample/batch.h"

#include <nanobind/ndarray.h>

/// Images as Python's arrays, without copies.
namespace auglens::python_module {

namespace nb = nanobind;

using Pixels = nb::ndarray<nb::ro, nb::device::cpu>;

/// Takes HW or HWC, and keeps the array alive. It is copied only if its pixels do not follow each
/// other along its rows. Throws Error, naming the argument, for another shape or type.
Image imageIn(const Pixels& array, std::string_view argument);

/// A NumPy array. `image` must be contiguous.
nb::object arrayOf(const Image& image);

/// A NumPy array, or for a CUDA device something that torch.from_dlpack takes. `currentGpu` is
/// the one that plain “cuda” means on this thread.
nb::object arrayOf(const BatchTensor& tensor, int currentGpu);

} // namespace auglens::python_module
