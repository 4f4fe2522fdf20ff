#pragma once

#include "core/pipeline/schema.h"
#include "core/sample/objects.h"

#include <algorithm>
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

    /// False if it lists the labels that training passes, and this is not among them.
    bool mayPass(Target label) const { return !labels || std::ranges::contains(*labels, label); }
    /// True only if it lists this one.
    bool surelyPasses(Target label) const { return labels && mayPass(label); }

    /// `input` must be valid under inputSchema().
    static InputSpec from(const Value& input);
    bool operator==(const InputSpec&) const = default;
};

/// What is wrong with a list of pairs of keypoint numbers, or nothing; and a valid one's pairs.
std::string pairsFault(const Value& value);
std::vector<IndexPair> pairsIn(const Value& value);

/// One of the lines of “not_previewed”, which is also a mistake.
inline constexpr std::string_view unusedPipelineLine =
    "The variable “train_pipeline” is not what the data set reads, so it is not previewed. Setting "
    "it in a child config changes nothing by itself.";

/// The section is validated and edited like a stage's arguments.
const Schema& inputSchema();

} // namespace auglens
