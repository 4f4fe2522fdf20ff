#pragma once

#include "core/backends/torch/tensors.h"
#include "core/ops/op.h"

#include <optional>
#include <span>

namespace auglens::libtorch {

/// Pads, crops and mirrors, perhaps after a resize, as one choice of rows and columns. So only the
/// pixels that are kept get computed, and images of any sizes go through it together.
struct Selection {
    /// What each output position along one axis is made of.
    struct Axis {
        /// The source position, or -1 for the fill.
        std::vector<std::int64_t> first;
        /// The weights of that position and the next, in 11 bits; empty if nothing is blended.
        std::vector<std::array<float, 2>> weights;
    };

    static bool beginsWith(const Op& op, const ImageInfo& info);
    /// Takes as many of `ops` as it can. It must begin with the first.
    static Selection of(std::span<const Op> ops, ImageInfo info);

    bool goesWith(const Selection& other) const;

    std::size_t opCount = 0;
    ImageInfo result;
    Axis across;
    Axis down;
    std::optional<PerChannel> fill;
};

/// One selection for each image; they must go with each other. Gives (images, height, width,
/// channels).
Tensor selected(std::span<const Selection> each, const std::vector<Tensor>& images);

} // namespace auglens::libtorch
