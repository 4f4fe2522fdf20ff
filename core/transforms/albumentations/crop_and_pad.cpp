#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"

#include <algorithm>
#include <cmath>

namespace auglens::albumentations {
namespace {

constexpr std::array sideNames{"top", "right", "bottom", "left"};

/// Four numbers, four pairs, or four lists to choose from.
bool isPerSide(const Value& value) {
    const auto isAmount = [](const Value& each) {
        return each.isNumber() && std::abs(each.number()) < 1e8;
    };
    const auto isLikeTheFirst = [&](const Value& side) {
        const Value& first = value.list().front();
        return first.isNumber()
                   ? isAmount(side)
                   : !side.list().empty() && std::ranges::all_of(side.list(), isAmount) &&
                         (first.list().size() != 2 || side.list().size() == 2);
    };
    return value.list().size() == 4 && std::ranges::all_of(value.list(), isLikeTheFirst);
}

double drawAmong(StageContext& stage, std::string_view draw, const Value::List& options) {
    const double quantile = options.size() > 1 ? stage.draws.quantile(draw) : 0;
    return stage.draws.number(
        draw, options[static_cast<std::size_t>(quantile * options.size())].number());
}

/// In pixels, in the order of sideNames; negative ones crop.
std::array<int, 4> drawSides(StageContext& stage) {
    const bool inPixels = !stage.args["px"].isNull();
    const Value& given = stage.args[inPixels ? "px" : "percent"];
    const auto between = [&](std::string_view draw, const Value::List& pair) -> double {
        const Range range{pair[0].number(), pair[1].number()};
        if (!inPixels)
            return stage.draws.uniform(draw, range);
        if (range.low >= range.high)
            stage.fail("invalid-argument", "A range in “px” excludes its high end, so that must be "
                                           "above the low one; the library raises.");
        return stage.draws.integer(draw, static_cast<int>(range.low),
                                   static_cast<int>(range.high) - 1);
    };
    std::array<int, 4> sides{};
    double amount = given.isNumber() ? given.number() : 0;
    for (std::size_t side = 0; side < sides.size(); ++side) {
        if (isPerSide(given)) {
            const Value& own = given.list()[side];
            amount = own.isNumber() ? own.number()
                     : given.list()[0].list().size() == 2
                         ? between(sideNames[side], own.list())
                         : drawAmong(stage, sideNames[side], own.list());
        } else if (given.isList() && (side == 0 || stage.args.flag("sample_independently"))) {
            amount = between(sideNames[side], given.list());
        }
        const int length = side % 2 == 0 ? stage.image().height : stage.image().width;
        sides[side] = rounded(std::trunc(inPixels ? amount : amount * length));
    }
    return sides;
}

/// Here a pair is a range, and a longer list the values to choose from.
PerChannel drawFill(StageContext& stage, std::string_view name) {
    const Value& given = stage.args[name];
    const Value::List& options = given.list();
    return everyChannel(given.isNumber() ? given.number()
                        : options.size() == 2
                            ? stage.draws.uniform(name, {options[0].number(), options[1].number()})
                            : drawAmong(stage, name, options));
}

/// Where two cuts leave nothing, the library gives back one more than the whole length.
std::pair<int, int> cutsOf(int first, int second, int length) {
    first = std::max(0, -first);
    second = std::max(0, -second);
    if (first + second < length)
        return {first, second};
    const int fromFirst = std::min(first, std::max(length / 2 + 1, length + 1 - second));
    return {first - fromFirst, std::max(0, second - (length + 1 - fromFirst))};
}

void planCropAndPad(StageContext& stage) {
    const int width = stage.image().width;
    const int height = stage.image().height;
    const auto [top, right, bottom, left] = drawSides(stage);
    op::Pad forImage{std::max(0, left), std::max(0, top), std::max(0, right), std::max(0, bottom)};
    const bool pads = forImage != op::Pad{};
    forImage.border = stage.args.as<op::Border>("border_mode");
    op::Pad forMasks = forImage;
    forImage.fill = drawFill(stage, "fill");
    forMasks.fill = drawFill(stage, "fill_mask");

    const auto [y, below] = cutsOf(top, bottom, height);
    const auto [x, beside] = cutsOf(left, right, width);
    stage.move(op::Crop{x, y, width - x - beside, height - y - below});
    if (pads)
        stage.move(forImage, forMasks, withoutReflections); // unlike the library's other pads
    if (stage.args.flag("keep_size"))
        resizeTo(stage, width, height);
}

Param amounts(std::string name, std::string other, double reach, std::string help) {
    return optional({.name = std::move(name),
                     .kind = Kind::Range,
                     .initial = pairOf(-reach / 5, reach / 5),
                     .slider = {-reach, reach},
                     .fromScalar = [](double amount) { return Range{amount, amount}; },
                     .reversed = Param::Reversed::Kept,
                     .excludes = std::move(other),
                     .isOtherForm = isPerSide,
                     .draws = {sideNames.begin(), sideNames.end()},
                     .help = std::move(help) + " Negative amounts crop. A list of four has one "
                                               "each for top, right, bottom and left."});
}

} // namespace

Transform cropAndPad() {
    Param pixels = amounts("px", "percent", 100, "In pixels, the high end excluded.");
    pixels.whole = true;
    Param shares = amounts("percent", "px", 0.5, "As a share of the side.");
    shares.startsSet = true;
    Param value = fill();
    value.help = "The value of a constant border. A pair is a range, and a longer list holds the "
                 "values to choose from.";
    Transform transform = spatialTransform(
        "Size and crop", "CropAndPad", "Crops or pads each side by an amount of its own.",
        {pixels, shares, flag("keep_size", true, "Resizes the result to the input's size."),
         flag("sample_independently", true, "Draws each side by itself."),
         interpolation(Resampler::Resize), maskInterpolation(Resampler::Resize), borderMode(),
         value, fillMask(), probability(1)},
        planCropAndPad, {"fill", "fill_mask"});
    transform.review = [](const Args& args) { return requireOneOf(args, "px", "percent"); };
    return transform;
}

} // namespace auglens::albumentations
