#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"

namespace auglens::albumentations {
namespace {

constexpr op::Flip unchanged{.columns = false};
constexpr op::Flip upsideDown{.columns = false, .rows = true};
constexpr op::Flip transposed{.transposes = true, .columns = false};
/// Anticlockwise, by 0 to 3 quarters.
constexpr std::array<op::Flip, 4> turned{
    unchanged, {true, false, true}, {false, true, true}, {true, true, false}};

void flip(StageContext& stage, const op::Flip& how) {
    if (how != unchanged)
        stage.move(how);
}

Transform flipping(std::string name, std::string summary, double p, std::vector<std::string> draws,
                   void (*plan)(StageContext&)) {
    return {{.type = "albumentations." + std::move(name),
             .family = "Geometry",
             .summary = std::move(summary),
             .params = {probability(p)},
             .draws = std::move(draws),
             .touches = allTargets()},
            plan};
}

void planD4(StageContext& stage) {
    constexpr std::array<op::Flip, 8> elements{
        unchanged, turned[1], turned[2], turned[3], upsideDown, {true, true, true}, {}, transposed};
    const std::vector<std::string> names{"e", "r90", "r180", "r270", "v", "hvt", "h", "t"};
    flip(stage, elements[stage.draws.choice("element", names, std::vector(8, 1.0 / 8))]);
}

} // namespace

std::vector<Transform> flips() {
    return {
        flipping("HorizontalFlip", "Mirrors left and right.", 0.5, {},
                 [](StageContext& stage) { flip(stage, {}); }),
        flipping("VerticalFlip", "Mirrors top and bottom.", 0.5, {},
                 [](StageContext& stage) { flip(stage, upsideDown); }),
        flipping("Transpose", "Swaps rows and columns.", 0.5, {},
                 [](StageContext& stage) { flip(stage, transposed); }),
        flipping("RandomRotate90", "Turns by 0 to 3 quarters.", 1, {"quarters"},
                 [](StageContext& stage) {
                     flip(stage, turned[stage.draws.integer("quarters", 0, 3) & 3]);
                 }),
        flipping("D4", "Applies one of the eight symmetries of a square.", 1, {"element"}, planD4)};
}

} // namespace auglens::albumentations
