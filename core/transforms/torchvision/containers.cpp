#include "core/support/text.h"
#include "core/transforms/torchvision/common.h"
#include "core/transforms/torchvision/families.h"

#include <algorithm>

namespace auglens::torchvision {
namespace {

Transform container(Description description, void (*plan)(StageContext&)) {
    Schema schema = described("Containers", std::move(description));
    schema.needs = {};
    schema.touches = allTargets();
    schema.isContainer = true;
    return {std::move(schema), plan};
}

void inOrder(StageContext& stage) {
    stage.runChildren(stage.scope);
}

Transform randomChoice() {
    Transform choice = container(
        {"RandomChoice",
         "Picks one of its stages, which then runs by its own probability.",
         {weightList("p", "A weight for each stage, such as [3, 1]; by default all alike.")},
         {"choice"}},
        [](StageContext& stage) { stage.runOneChild(); });
    choice.schema.gating = Schema::Gating::Never;
    choice.schema.forcesChoice = true;
    choice.shareOut = [](const Args& args, std::vector<double>& weights) {
        if (args["p"].isNull())
            std::ranges::fill(weights, 1);
        normaliseWeights(args, weights);
    };
    return choice;
}

} // namespace

std::vector<Transform> containers() {
    return {
        container({"Compose", "Runs its stages in order."}, inOrder),
        container({"RandomApply", "Runs all of its stages, or none.", {probability(0.5)}}, inOrder),
        randomChoice(),
        container({"RandomOrder", "Runs all of its stages, in a random order.", {}, {"order"}},
                  [](StageContext& stage) {
                      stage.runChildrenAt(
                          stage.draws.permutation("order", static_cast<int>(stage.childCount())));
                  }),
        {described("Containers",
                   {"Identity", "Does nothing; in a RandomChoice, it is the choice of no change."}),
         [](StageContext&) {}}};
}

} // namespace auglens::torchvision
