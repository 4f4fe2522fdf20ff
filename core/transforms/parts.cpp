#include "core/transforms/parts.h"

#include "core/labels/bends.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace auglens {
namespace {

std::string weightsFault(const Value& value) {
    const auto isWeight = [](const Value& each) {
        return each.isNumber() && each.number() >= 0 && each.number() < unbounded;
    };
    return value.isList() && std::ranges::all_of(value.list(), isWeight)
               ? std::string()
               : fmt("must be a list with a weight for each stage, not {}", brief(value));
}

} // namespace

Param plainNumber(std::string name, Value initial, Range limits, std::string help,
                  std::optional<Range> slider) {
    return {.name = std::move(name),
            .initial = std::move(initial),
            .limits = limits,
            .slider = slider.value_or(limits),
            .help = std::move(help)};
}

Param wholeNumber(std::string name, int initial, Range slider, std::string help) {
    Param param =
        plainNumber(std::move(name), initial, {slider.low, unbounded}, std::move(help), slider);
    param.whole = true;
    return param;
}

Param probability(double initial) {
    return {.name = "p",
            .initial = initial,
            .limits = {0, 1},
            .draws = {std::string(appliedDraw)},
            .help = "The probability that this stage runs. Inside a OneOf it is a weight."};
}

Param optional(Param param) {
    param.nullable = true;
    param.whenSet = std::exchange(param.initial, {});
    return param;
}

Param required(Param param) {
    param.required = true;
    return param;
}

Transform readingMasks(Transform transform) {
    transform.schema.readsMasks = true;
    return transform;
}

Param plainRange(std::string name, Value initial, Range limits, std::string draw,
                 std::string help) {
    return {.name = std::move(name),
            .kind = Kind::Range,
            .initial = std::move(initial),
            .limits = limits,
            .slider = limits,
            .draws = {std::move(draw)},
            .help = std::move(help)};
}

Param wholeRange(std::string name, Value initial, Range slider, std::string draw,
                 std::string help) {
    Param param =
        plainRange(std::move(name), std::move(initial), slider, std::move(draw), std::move(help));
    param.whole = true;
    param.limits.high = unbounded;
    return param;
}

Param openRange(std::string name, Value initial, Range slider, std::string draw, std::string help) {
    Param param =
        plainRange(std::move(name), std::move(initial), slider, std::move(draw), std::move(help));
    param.limits = {-unbounded, unbounded};
    return param;
}

Param keptArgument(std::string name, Value initial, std::string help) {
    return {.name = std::move(name),
            .kind = Kind::Data,
            .initial = std::move(initial),
            .nullable = true,
            .help = std::move(help)};
}

Param weightList(std::string name, std::string help) {
    Param param = keptArgument(std::move(name), {}, std::move(help));
    param.fault = weightsFault;
    return param;
}

double drawWithin(StageContext& stage, std::string_view draw, std::string_view argument) {
    const double reach = stage.args.number(argument);
    return stage.draws.uniform(draw, {-reach, reach});
}

op::Affine turnedBy(double radians) {
    return {std::cos(radians), -std::sin(radians), 0, std::sin(radians), std::cos(radians), 0};
}

void warpPoints(StageContext& stage, const op::Warp& warp) {
    stage.move(warp, keepingIds(warp), [&](Motion& motion) {
        motion.boxes = motion.keypoints;
        motion.dropsBoxesOutside = false;
        if (!warp.matrix.isAffine())
            motion.bend = bendOf(warp.matrix);
    });
}

LabelRules keepingRules(const StageContext& stage) {
    LabelRules rules;
    if (stage.mayPass(Target::Boxes))
        rules.boxes.emplace();
    if (stage.mayPass(Target::Keypoints))
        rules.keypoints = {.removesInvisible = false};
    return rules;
}

Problem missingAlbumentationsModule(std::string_view toolbox) {
    return {Severity::Warning, "library-version",
            fmt("{} cannot build this wrapper with Albumentations 2.0.7 or later, which lack the "
                "module albumentations.augmentations.transforms. Train with 2.0.6 or earlier, or "
                "alias that name to augmentations.pixel.transforms.",
                toolbox)};
}

int drawWhole(StageContext& stage, std::string_view draw, std::string_view argument) {
    const Range range = stage.args.range(argument);
    return stage.draws.integer(draw, static_cast<int>(range.low), static_cast<int>(range.high));
}

void notReproduced(const StageContext& stage, std::string_view what) {
    stage.giveUp(
        {Severity::Warning, "not-reproduced",
         fmt("The preview does not reproduce this stage with {}. It is kept and exported.", what)});
}

void clipFloats(StageContext& stage) {
    if (isFloat(stage.image().dtype))
        stage.apply(op::Linear::adjust(stage.image().dtype, 1, 0));
}

void requireRgb(StageContext& stage) {
    if (stage.image().channels != 3)
        stage.fail("wrong-channels",
                   fmt("This stage needs 3 channels, but gets {}. Set the input's colour to rgb.",
                       stage.image().channels));
}

void requireGreyOrRgb(StageContext& stage) {
    if (const int channels = stage.image().channels; channels != 1 && channels != 3)
        stage.fail(
            "wrong-channels",
            fmt("This stage needs 1 or 3 channels, but gets {}. Set the input's colour to rgb.",
                channels));
}

int rounded(double value) {
    return std::isfinite(value) ? static_cast<int>(std::nearbyint(std::clamp(value, -1e9, 1e9)))
                                : 0;
}

std::vector<Problem> invalidIf(bool isInvalid, std::string message) {
    if (!isInvalid)
        return {};
    return {{Severity::Error, "invalid-argument", std::move(message)}};
}

op::Tables tablesOf(const std::function<double(int level)>& map) {
    op::Table table;
    for (int level = 0; level < 256; ++level)
        table[level] = static_cast<std::uint8_t>(std::clamp(map(level), 0.0, 255.0));
    return {{table, table, table, table}};
}

void invert(StageContext& stage) {
    const DType dtype = stage.image().dtype;
    op::Linear inverse = op::Linear::adjust(dtype, -1, fullScale(dtype));
    if (isFloat(dtype)) { // the libraries do not clip here
        inverse.low = -std::numeric_limits<float>::infinity();
        inverse.high = std::numeric_limits<float>::infinity();
    }
    stage.apply(inverse);
}

void normaliseWeights(const Args&, std::vector<double>& weights) {
    const double sum = std::reduce(weights.begin(), weights.end());
    for (double& weight : weights)
        weight /= sum;
}

op::Crop drawResizedCrop(StageContext& stage,
                         op::Crop (*place)(StageContext&, int width, int height), Range scales,
                         Range ratios, int attempts) {
    const int imageWidth = stage.image().width;
    const int imageHeight = stage.image().height;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const double area =
            stage.draws.uniform("scale", scales, attempt) * imageWidth * imageHeight;
        const double ratio = stage.draws.logUniform("ratio", ratios, attempt);
        const int width = rounded(std::sqrt(area * ratio));
        const int height = rounded(std::sqrt(area / ratio));
        if (width > 0 && width <= imageWidth && height > 0 && height <= imageHeight)
            return place(stage, width, height);
    }

    stage.draws.record("fallback", true);
    int width = imageWidth;
    int height = imageHeight;
    const double ratio = static_cast<double>(width) / height;
    if (ratio < ratios.low)
        height = rounded(width / ratios.low);
    else if (ratio > ratios.high)
        width = rounded(height * ratios.high);
    return {(imageWidth - width) / 2, (imageHeight - height) / 2, width, height};
}

} // namespace auglens
