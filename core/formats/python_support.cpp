#include "core/formats/python_support.h"

#include "core/formats/python_reader.h"
#include "core/support/text.h"

namespace auglens::python {
namespace {

constexpr std::string_view flipClass = R"(
class FlipWithPairs({}):
    """Mirrors, and swaps left and right. Give every object all of its keypoints."""

    def __init__(self, pairs, keypoint_count, vertical=False, p=0.5):
        super().__init__(p=p)
        self.pairs, self.keypoint_count, self.vertical = pairs, keypoint_count, vertical

    def order(self, count):
        if count % self.keypoint_count:
            raise ValueError(f"{{count}} keypoints are not {{self.keypoint_count}} for each object")
        order = list(range(count))
        for first in range(0, count, self.keypoint_count):
            for left, right in self.pairs:
                order[first + left], order[first + right] = first + right, first + left
        return order
{}

)";

constexpr std::string_view inAlbumentations = R"(
    def mirror(self):
        return A.VerticalFlip if self.vertical else A.HorizontalFlip

    def apply(self, img, **params):
        return self.mirror().apply(self, img, **params)

    def apply_to_bboxes(self, bboxes, **params):
        return self.mirror().apply_to_bboxes(self, bboxes, **params)

    def apply_to_keypoints(self, keypoints, **params):
        flipped = self.mirror().apply_to_keypoints(self, keypoints, **params)
        swapped = flipped[self.order(len(flipped))]
        # Label fields name the slots and stay; visibility belongs to the point.
        fields = self.processors["keypoints"].params.label_fields or []
        for column, field in enumerate(fields, -len(fields)):
            if len(flipped) and "vis" not in field.lower():
                swapped[:, column] = flipped[:, column]
        return swapped
)";

constexpr std::string_view inTorchvision = R"(
    def transform(self, inpt, params):
        flip = v2.functional.vertical_flip if self.vertical else v2.functional.horizontal_flip
        flipped = flip(inpt)
        if not isinstance(flipped, tv_tensors.KeyPoints):
            return flipped
        points = flipped.reshape(-1, 2)
        return tv_tensors.wrap(points[self.order(len(points))].reshape(inpt.shape), like=flipped)
)";

} // namespace

std::string flipClassFor(const Pipeline& pipeline, std::string_view library) {
    bool isUsed = false;
    forEachStage(pipeline.stages, [&](const Stage& stage) { isUsed |= stage.type == flipType; });
    if (!isUsed)
        return {};
    return library == "torchvision" ? fmt(flipClass, "v2.RandomHorizontalFlip", inTorchvision)
                                    : fmt(flipClass, "A.DualTransform", inAlbumentations);
}

bool isFlipCall(const Value& call) {
    return call[classKey].text() == shortName(flipType) && call.find("pairs") &&
           call.find("keypoint_count");
}

std::string_view workerReseeding() {
    return R"(
def reseed(pipeline, seed):
    """For a worker_init_fn, where workers are spawned: reseed(pipeline, torch.initial_seed())."""
    pipeline.set_random_state(np.random.default_rng(seed), random.Random(seed))


# Forked loader workers would all copy one random state, and repeat it in every epoch.
if hasattr(os, "register_at_fork"):
    _seeds = random.Random(transform.seed)
    os.register_at_fork(
        after_in_parent=_seeds.random,
        after_in_child=lambda: reseed(transform, _seeds.getrandbits(64)),
    )
)";
}

} // namespace auglens::python
