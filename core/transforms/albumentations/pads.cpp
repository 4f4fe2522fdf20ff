#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"

namespace auglens::albumentations {
namespace {

Param least(std::string name, std::string divisor, std::string help) {
    return {.name = std::move(name),
            .initial = 1024,
            .nullable = true,
            .whole = true,
            .limits = {1, unbounded},
            .slider = {1, 2048},
            .unit = "px",
            .whenSet = 1024,
            .excludes = std::move(divisor),
            .help = std::move(help)};
}

Param divisor(std::string name, std::string least, std::string help) {
    return {.name = std::move(name),
            .nullable = true,
            .whole = true,
            .limits = {1, unbounded},
            .slider = {1, 128},
            .whenSet = 32,
            .excludes = std::move(least),
            .help = std::move(help)};
}

void planPadIfNeeded(StageContext& stage) {
    const auto needed = [&](int length, std::string_view least, std::string_view divisor) {
        if (!stage.args[least].isNull())
            return std::max(0, stage.args.whole(least) - length);
        const int step = stage.args.whole(divisor);
        return (step - length % step) % step;
    };
    pad(stage, drawPadding(stage, needed(stage.image().width, "min_width", "pad_width_divisor"),
                           needed(stage.image().height, "min_height", "pad_height_divisor"),
                           stage.args.text("position")));
}

} // namespace

std::vector<Transform> pads() {
    return {
        {{.type = "albumentations.Pad",
          .family = "Size and crop",
          .summary = "Adds a border of a fixed width.",
          .params = {{.name = "padding",
                      .kind = Kind::Numbers,
                      .initial = 0,
                      .whole = true,
                      .limits = {0, unbounded},
                      .slider = {0, 256},
                      .unit = "px",
                      .lengths = {1, 2, 4},
                      .help = "For all sides, or [left and right, top and bottom], or [left, top, "
                              "right, bottom]."},
                     fill(),
                     fillMask(),
                     borderMode(),
                     probability(1)},
          .touches = allTargets()},
         [](StageContext& stage) {
             const std::vector<double> given = stage.args.numbers("padding");
             const auto side = [&](std::size_t index) {
                 return static_cast<int>(given[index % given.size()]);
             };
             pad(stage, {side(0), side(1), side(2), side(3)});
         }},
        {{.type = "albumentations.PadIfNeeded",
          .family = "Size and crop",
          .summary = "Pads up to a size, or to a multiple of one.",
          .params = {least("min_height", "pad_height_divisor", "The least height of the result."),
                     least("min_width", "pad_width_divisor", "The least width of the result."),
                     divisor("pad_height_divisor", "min_height",
                             "The height becomes a multiple of this."),
                     divisor("pad_width_divisor", "min_width",
                             "The width becomes a multiple of this."),
                     padPosition("position"), borderMode(), fill(), fillMask(), probability(1)},
          .draws = {"pad_top", "pad_left"},
          .touches = allTargets()},
         planPadIfNeeded,
         [](const Args& args) {
             std::vector<Problem> problems = requireOneOf(args, "min_height", "pad_height_divisor");
             problems.append_range(requireOneOf(args, "min_width", "pad_width_divisor"));
             return problems;
         }}};
}

} // namespace auglens::albumentations
