#pragma once

#include "core/pipeline/schema.h"
#include "core/sample/objects.h"

#include <optional>

namespace auglens {

enum class ColorMode : std::uint8_t { Rgb, Bgr, Gray, Unchanged };

/// A pipeline's `input` section: what the training loader yields.
struct InputSpec {
    ColorMode color = ColorMode::Rgb;
    bool applyExif = true;
    /// The labels that training passes; if unset, all that the sample has.
    std::optional<std::vector<Target>> labels;

    /// If unset, the data set's.
    std::optional<std::vector<IndexPair>> flipPairs;
    std::optional<int> ignoreIndex = 255;
    /// Width and height, which mmpose 0.x takes from its data set.
    std::array<int, 2> imageSize{192, 256};
    std::array<int, 2> heatmapSize{48, 64};

    /// `input` must be valid under inputSchema().
    static InputSpec from(const Value& input);
    bool operator==(const InputSpec&) const = default;
};

/// The section is validated and edited like a stage's arguments.
const Schema& inputSchema();

} // namespace auglens
