#include "core/support/text.h"
#include "core/transforms/auglens/families.h"
#include "core/transforms/parts.h"

namespace auglens::own {
namespace {

void planFlipWithPairs(StageContext& stage) {
    // An object with no id is one that the checks imagine, and its keypoints are not all known.
    const int count = stage.args.whole("keypoint_count");
    for (const Object& object : listIn(stage.objects()))
        if (!object.id.empty() && !object.keypoints.empty() &&
            std::ssize(object.keypoints) != count && stage.mayPass(Target::Keypoints))
            stage.fail("unsupported-labels", fmt("“keypoint_count” is {}, but an object has {}, so "
                                                 "other keypoints than the pairs would be swapped.",
                                                 count, object.keypoints.size()));
    const ImageInfo before = stage.image();
    if (before.layout == Layout::CHW)
        stage.apply(op::Relayout{Layout::HWC, before.storage});
    const op::Flip flip{.columns = !stage.args.flag("vertical"),
                        .rows = stage.args.flag("vertical")};
    stage.move(flip, flip, [&](Motion& motion) {
        motion.swapsPairs = true;
        motion.pairs = pairsIn(stage.args["pairs"]);
    });
    if (before.layout == Layout::CHW)
        stage.apply(op::Relayout{Layout::CHW, before.storage});
}

std::vector<Problem> reviewFlipWithPairs(const Args& args) {
    std::vector<int> used;
    for (const IndexPair& pair : pairsIn(args["pairs"]))
        used.append_range(pair);
    std::ranges::sort(used);
    return invalidIf(!used.empty() && (used.back() >= args.whole("keypoint_count") ||
                                       std::ranges::adjacent_find(used) != used.end()),
                     "Each number in “pairs” must be below “keypoint_count”, and occur once.");
}

} // namespace

std::vector<Transform> flips() {
    return {
        {{.type = "auglens.FlipWithPairs",
          .family = "Geometry",
          .summary = "Mirrors, and swaps left and right keypoints. It is exported to Python as a "
                     "small class.",
          .params = {{.name = "pairs",
                      .kind = Kind::Data,
                      .initial = Value::List{Value::List{0, 1}},
                      .required = true,
                      .fault = pairsFault,
                      .help =
                          "Left and right keypoints, counted from 0, such as [[1, 2], [3, 4]]."},
                     required(wholeNumber("keypoint_count", 2, {1, 133},
                                          "How many keypoints each object has.")),
                     flag("vertical", false, "Mirrors top and bottom instead."),
                     probability(0.5)},
          .touches = allTargets(),
          .accepts = Accepts::Anything},
         planFlipWithPairs,
         reviewFlipWithPairs}};
}

} // namespace auglens::own
