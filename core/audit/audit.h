#pragma once

#include "core/audit/pixel_statistics.h"

#include <map>

namespace auglens {

/// One sample: an entry of the data set in one epoch.
struct Example {
    std::size_t entry = 0;
    std::int64_t epoch = 0;

    auto operator<=>(const Example&) const = default;
};

/// How often something happened, and the first sample in which it did.
struct Tally {
    std::int64_t count = 0;
    std::optional<Example> first;

    void add(Example example, std::int64_t times = 1);
};

struct Survival {
    Tally seen;
    Tally lost;

    double kept() const { return seen.count == 0 ? 1 : 1 - 1.0 * lost.count / seen.count; }
};

struct Failure {
    std::int64_t epoch = 0;
    /// Empty if the file cannot be read.
    std::string stage;
    std::string reason;
};

struct Ranked {
    Example example;
    double score = 0;
};

enum class Ranking : std::uint8_t { Darkest, MostClipped, MostPadding, MostLost };

/// What a pipeline did to the samples so far. Its size does not grow with their number, and it does
/// not depend on their order.
struct Audit {
    /// The upper ends of the bins: of a box's side (the root of its area) in pixels, and of shares.
    static constexpr std::array boxSides{8.0, 16.0, 32.0, 64.0, 128.0, 256.0, unbounded};
    static constexpr std::array shares{0.01, 0.05, 0.1, 0.25, 0.5, unbounded};
    static constexpr std::size_t mostFailures = 1000;
    static constexpr std::size_t mostShapes = 200;
    static constexpr std::size_t galleryLength = 6;

    std::int64_t planned = 0;
    std::int64_t samples = 0;
    /// The samples on which training would raise. They count towards nothing else.
    std::int64_t failed = 0;
    std::map<std::size_t, Failure> failures;
    /// Those that a stage took out of training, and those that lost every object.
    Tally dropped;
    Tally emptied;

    /// Partners' objects count too. `objectsOut` includes the copies that a border adds.
    Survival objects;
    std::int64_t objectsOut = 0;
    Survival keypoints;
    std::map<int, Survival> byClass;
    /// By the size in the data set.
    std::array<Survival, boxSides.size()> bySize;
    std::array<Tally, boxSides.size()> sizesAfter;
    /// By the stage's place and the cause, which is empty for a sample that was dropped whole.
    std::map<std::pair<std::size_t, std::string_view>, Tally> losses;

    /// By the stage's place.
    std::map<std::size_t, Tally> fired;
    std::map<std::size_t, Tally> fallbacks;
    /// The first `mostShapes` in order; the rest are only counted.
    std::map<std::pair<std::vector<std::int64_t>, DType>, Tally> shapes;

    // These need pixels.
    std::int64_t looks = 0;
    /// Each sample counts once, whatever its size. The histograms are not summed.
    Look sum;
    double clippedAsLoaded = 0;
    std::array<Tally, shares.size()> clipping;
    std::array<Tally, shares.size()> padding;

    /// By Ranking, the worst first, each from another image.
    std::array<std::vector<Ranked>, 4> worst;

    void addFailure(Example example, std::string stage, std::string reason, std::int64_t times = 1);
    /// `plan` must not have failed.
    void addPlan(Example example, const Plan& plan);
    void addLook(Example example, const Look& look, double clippedBefore);

    std::int64_t finished() const { return samples - failed - dropped.count; }
    double meanClipping() const { return looks == 0 ? 0 : sum.clipped / looks; }
    double meanPadding() const { return looks == 0 ? 0 : sum.padding / looks; }
    /// Of what reaches the normalising stages, from 0 to 1 and in RGB order.
    std::vector<double> mean() const;
    std::vector<double> deviation() const;
};

} // namespace auglens
