#include "core/support/text.h"
#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"

#include <algorithm>
#include <cmath>

namespace auglens::albumentations {
namespace {

Transform resizing(std::string type, std::string summary, std::vector<Param> params, double p,
                   void (*plan)(StageContext&)) {
    return {{.type = std::move(type),
             .family = "Size and crop",
             .summary = std::move(summary),
             .params = withResizing(std::move(params), p),
             .touches = allTargets()},
            plan};
}

Transform resize() {
    return resizing("albumentations.Resize", "Resizes to a fixed height and width.",
                    {side("height", 256, "The height of the result."),
                     side("width", 256, "The width of the result.")},
                    1, [](StageContext& stage) {
                        resizeTo(stage, stage.args.whole("width"), stage.args.whole("height"));
                    });
}

Transform randomScale() {
    return resizing(
        "albumentations.RandomScale", "Resizes by a random factor; the result's size varies.",
        {symmetricRange("scale_limit", {-0.1, 0.1}, {-0.9, 2}, "scale",
                        "The sides are multiplied by 1 plus this.")},
        0.5, [](StageContext& stage) {
            const double scale = 1 + stage.draws.uniform("scale", stage.args.range("scale_limit"));
            resizeTo(stage, rounded(std::trunc(stage.image().width * scale)),
                     rounded(std::trunc(stage.image().height * scale)), scale);
        });
}

double drawMaxSize(StageContext& stage) {
    const std::vector<double> sizes = stage.args.numbers("max_size");
    if (sizes.size() == 1)
        return sizes[0];
    std::vector<std::string> labels;
    labels.reserve(sizes.size());
    for (const double size : sizes)
        labels.push_back(fmt("{}", size));
    return sizes[stage.draws.choice(
        "max_size", labels, std::vector(sizes.size(), 1.0 / static_cast<double>(sizes.size())))];
}

template <bool isLongest>
void planMaxSize(StageContext& stage) {
    const double width = stage.image().width;
    const double height = stage.image().height;
    const Value sides = stage.args["max_size"].isNull()
                            ? stage.args["max_size_hw"]
                            : Value::tuple(Value::List(2, drawMaxSize(stage)));
    const auto scaleFor = [&](int axis, double length) {
        return sides.list()[axis].isNull() ? NAN : sides.list()[axis].number() / length;
    };
    const double scale = isLongest ? std::fmin(scaleFor(0, height), scaleFor(1, width))
                                   : std::fmax(scaleFor(0, height), scaleFor(1, width));
    resizeTo(stage, std::max(1, rounded(width * scale)), std::max(1, rounded(height * scale)),
             scale);
}

std::string sidesFault(const Value& value) {
    const auto isSide = [](const Value& each) {
        return each.isNull() || (each.isWhole() && each.number() >= 1);
    };
    if (value.list().size() == 2 && std::ranges::all_of(value.list(), isSide) &&
        value != pairOf({}, {}))
        return {};
    return fmt("must be [height, width], of which one may be null, not {}", brief(value));
}

Transform maxSize(std::string type, std::string summary, void (*plan)(StageContext&)) {
    Transform transform =
        resizing(std::move(type), std::move(summary),
                 {{.name = "max_size",
                   .kind = Kind::Numbers,
                   .nullable = true,
                   .whole = true,
                   .limits = {1, unbounded},
                   .slider = {32, 2048},
                   .unit = "px",
                   .whenSet = 640,
                   .startsSet = true,
                   .excludes = "max_size_hw",
                   .draws = {"max_size"},
                   .help = "That side of the result, or a list to choose it from."},
                  {.name = "max_size_hw",
                   .kind = Kind::Data,
                   .nullable = true,
                   .whenSet = pairOf(480, 640),
                   .excludes = "max_size",
                   .fault = sidesFault,
                   .help = "The [height, width] to go by; one may be null."}},
                 1, plan);
    transform.review = [](const Args& args) {
        return requireOneOf(args, "max_size", "max_size_hw");
    };
    return transform;
}

} // namespace

std::vector<Transform> resizes() {
    return {resize(),
            maxSize("albumentations.LongestMaxSize",
                    "Resizes by its longer side, so that it just fits a size.", planMaxSize<true>),
            maxSize("albumentations.SmallestMaxSize",
                    "Resizes by its shorter side, so that it just covers a size.",
                    planMaxSize<false>),
            randomScale()};
}

} // namespace auglens::albumentations
