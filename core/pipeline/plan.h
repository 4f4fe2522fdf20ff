#pragma once

#include "core/labels/history.h"
#include "core/ops/op.h"
#include "core/pipeline/problem.h"
#include "core/sample/sample.h"

#include <map>

namespace auglens {

/// The ops of one raster, from its input onwards.
struct Lane {
    Image input;
    std::vector<Op> ops;
};

/// The sample at one point of a plan. Its rasters have no pixels.
struct Snapshot {
    Sample sample;
    /// The main picture, which stays known even when a stage has removed it from the sample.
    ImageInfo image;
    /// They stay known too, as do the masks' lanes. Null if the sample has none.
    ObjectsPtr objects;
    /// For each lane, how many of its ops have run.
    std::vector<std::size_t> opCounts;
};
using SnapshotPtr = std::shared_ptr<const Snapshot>;

enum class Outcome : std::uint8_t {
    Applied,
    Skipped,
    Disabled,
    NotPreviewed,
    Dropped, ///< the stage dropped the sample
    Failed,  ///< the library would raise here
    NotReached,
};
std::string_view nameOf(Outcome outcome);

/// What one stage did to one sample.
struct Step {
    std::string id;
    std::string type;
    int depth = 0;
    bool isContainer = false;
    Outcome outcome = Outcome::NotReached;
    /// Why it dropped, failed or was not previewed.
    std::string reason;
    /// A stage before it was not previewed.
    bool inDoubt = false;
    Value draws = Value::Map();
    /// The names of the samples that it mixed in.
    std::vector<std::string> partners;
    SnapshotPtr before;
    SnapshotPtr after;
};

/// The draws and ops for one sample.
struct Plan {
    std::string sampleName;
    std::int64_t seed = 0;
    std::int64_t epoch = 0;
    /// The main picture's comes first.
    std::vector<Lane> lanes;
    /// The lanes of the class mask and of the objects' masks, if the sample has them.
    std::optional<int> maskLane;
    std::optional<int> instanceLane;
    /// One per stage, parents before their children.
    std::vector<Step> steps;
    SnapshotPtr start;
    SnapshotPtr end;
    /// What the stages noticed about their input.
    std::vector<Problem> problems;
    /// What happened to the objects, in order.
    History history;

    /// Null if there is no such stage.
    const Step* step(std::string_view id) const;
    /// The ops of a lane between two points.
    std::span<const Op> opsBetween(const Snapshot& from, const Snapshot& to, int lane = 0) const;
    /// The last point before the stages that only normalise and pack, which leave the picture as
    /// it looks.
    const Snapshot& lastPicture() const;
    /// The sample as it came, with its pixels.
    Sample input() const;
    /// The history as lines, for each object that has any.
    std::map<ObjectKey, std::vector<std::string>> histories() const;
    /// The step that failed or dropped the sample; null if the run reached its end.
    const Step* stop() const;
};

} // namespace auglens
