// Transforms that map each value by itself, or mix a pixel's channels.

#include "core/support/text.h"
#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"
#include "core/transforms/value_ranges.h"

#include <algorithm>
#include <cmath>

namespace auglens::albumentations {
namespace {

Transform colour(std::string name, std::string summary, std::vector<Param> params,
                 void (*plan)(StageContext&), std::vector<std::string> draws = {}) {
    return pixelTransform("Colour", std::move(name), std::move(summary), std::move(params), plan,
                          std::move(draws));
}

void planGamma(StageContext& stage) {
    const double gamma =
        std::max(0.0, stage.draws.uniform("gamma", stage.args.range("gamma_limit")) / 100);
    expectUnitFloats(stage);
    if (stage.image().dtype == DType::UInt16)
        stage.giveUp({Severity::Error, "wrong-dtype",
                      "RandomGamma raises 16-bit values to the power without scaling them, which "
                      "destroys the picture."});
    if (stage.image().dtype == DType::UInt8)
        stage.apply(
            tablesOf([&](int level) { return std::pow(level * (1.0 / 255), gamma) * 255; }));
    else
        stage.apply(op::Curve{op::Curve::Shape::Power, static_cast<float>(gamma)});
}

void planSolarize(StageContext& stage) {
    const double threshold = stage.draws.uniform("threshold", stage.args.range("threshold_range"));
    expectUnitFloats(stage);
    if (stage.image().dtype == DType::UInt8) {
        stage.apply(
            tablesOf([&](int level) { return level >= threshold * 255 ? 255 - level : level; }));
        return;
    }
    if (stage.image().dtype == DType::UInt16)
        stage.report(
            Severity::Warning, "wrong-dtype",
            "Solarize does not scale its threshold to 16 bits, so it inverts all but black.");
    stage.apply(op::Curve{op::Curve::Shape::InvertFrom, static_cast<float>(threshold)});
    stage.apply(op::Linear::adjust(stage.image().dtype, 1, 0));
}

bool isRangePerChannel(const Value& value) {
    const auto isBits = [](const Value& bits) {
        return bits.isWhole() && bits.number() >= 0 && bits.number() <= 8;
    };
    const auto isPair = [&](const Value& pair) {
        return pair.list().size() == 2 && std::ranges::all_of(pair.list(), isBits);
    };
    return value.list().size() > 2 && std::ranges::all_of(value.list(), isPair);
}

void planPosterize(StageContext& stage) {
    const auto keeping = [](int bits) {
        const int dropped = 8 - std::clamp(bits, 0, 8);
        return tablesOf([&](int level) { return level >> dropped << dropped; });
    };
    const Value& given = stage.args["num_bits"];
    if (!isRangePerChannel(given)) {
        applyInBytes(stage, {keeping(drawWhole(stage, "bits", "num_bits"))});
        return;
    }
    if (std::ssize(given.list()) != stage.image().channels)
        stage.fail("wrong-channels",
                   fmt("“num_bits” has {} for {}.", counted(given.list().size(), "range"),
                       counted(stage.image().channels, "channel")));
    op::Tables tables;
    for (int channel = 0; const Value& range : given.list()) {
        const auto [low, high] =
            std::minmax({range.list()[0].integer(), range.list()[1].integer()});
        tables.each[channel] =
            keeping(stage.draws.integer(fmt("bits_{}", channel), low, high)).each[0];
        ++channel;
    }
    applyInBytes(stage, {tables});
}

void planRgbShift(StageContext& stage) {
    const ImageInfo& image = stage.image();
    requireGreyOrRgb(stage);
    if (image.dtype != DType::UInt8 && image.dtype != DType::Float32)
        notReproduced(stage, fmt("{} images", nameOf(image.dtype)));
    expectUnitFloats(stage);
    stage.draws.quantile("seed"); // the library draws one that it has no use for
    op::Linear shift = op::Linear::adjust(image.dtype, 1, 0);
    for (int channel = 0; channel < image.channels; ++channel) {
        const std::string name(1, "rgb"[channel]);
        const Range range = stage.args.range(name + "_shift_limit");
        const double levels = std::max(std::abs(range.low), std::abs(range.high)) > 1 ? 255 : 1;
        const double offset = stage.draws.uniform(name, range) / levels * fullScale(image.dtype);
        shift.add[channel] = static_cast<float>(isFloat(image.dtype) ? offset : std::trunc(offset));
    }
    stage.apply(shift);
}

void turnGrey(StageContext& stage, const std::string& method) {
    using Method = op::Grey::Method;
    const DType dtype = stage.image().dtype;
    if (method == "weighted_average" || method == "from_lab")
        requireGreyOrRgb(stage);
    if (method == "weighted_average") {
        stage.apply(op::GreyBlend{0});
    } else if (method == "from_lab") {
        applyInBytes(stage, {op::Grey{Method::Lightness}});
    } else if (method == "pca") {
        if (dtype == DType::UInt16)
            stage.giveUp({Severity::Error, "wrong-dtype",
                          "The method “pca” leaves a 16-bit image with the values 0 and 1."});
        stage.apply(op::Grey{Method::Principal});
        stage.apply(op::Measured{.rule = op::Measured::Rule::Stretch});
        stage.apply(op::Linear::convert(DType::Float32, dtype));
    } else {
        stage.apply(op::Grey{method == "max"       ? Method::Maximum
                             : method == "average" ? Method::Mean
                                                   : Method::MidRange});
    }
}

void planToGray(StageContext& stage) {
    if (stage.image().channels == 1)
        return;
    turnGrey(stage, stage.args.text("method"));
    if (const int count = stage.args.whole("num_output_channels"); count != stage.image().channels)
        stage.apply(op::Channels{std::vector(std::min(count, maxChannels + 1), 0)});
    if (stage.image().channels == 1)
        stage.apply(op::Relayout{Layout::HW});
}

void planToRgb(StageContext& stage) {
    requireGreyOrRgb(stage);
    if (stage.image().channels == 1)
        stage.apply(op::Channels{
            std::vector(std::min(stage.args.whole("num_output_channels"), maxChannels + 1), 0)});
}

void planSepia(StageContext& stage) {
    requireGreyOrRgb(stage);
    if (stage.image().channels == 1)
        return;
    expectUnitFloats(stage);
    stage.apply(op::Mix{{0.393F, 0.769F, 0.189F, 0.349F, 0.686F, 0.168F, 0.272F, 0.534F, 0.131F}});
    clipFloats(stage);
}

void planChannelDropout(StageContext& stage) {
    const ImageInfo& image = stage.image();
    if (stage.args.range("channel_drop_range").high >= image.channels)
        stage.fail("wrong-channels",
                   fmt("ChannelDropout raises unless a channel is left, and the image has {}.",
                       counted(image.channels, "channel")));
    op::Linear linear{.dtype = image.dtype};
    if (!isFloat(image.dtype))
        linear = op::Linear::adjust(image.dtype, 1, 0);
    linear.effect = op::Effect::Content;
    const int count =
        std::clamp(drawWhole(stage, "count", "channel_drop_range"), 0, image.channels);
    for (const int channel : stage.draws.sample("channels", image.channels, count)) {
        linear.multiply[channel] = 0;
        linear.add[channel] = static_cast<float>(stage.args.number("fill"));
    }
    stage.apply(linear);
}

void planToneCurve(StageContext& stage) {
    const int count = stage.args.flag("per_channel") ? stage.image().channels : 1;
    const auto heights = [&](std::string_view draw, double mean) {
        std::vector<double> values = stage.draws.quantiles(draw, count);
        for (double& value : values)
            value = std::clamp(mean + stage.args.number("scale") * normalQuantile(value), 0.0, 1.0);
        return values;
    };
    const std::vector<double> low = heights("shadows", 0.25);
    const std::vector<double> high = heights("highlights", 0.75);
    op::Tables tables;
    for (int curve = 0; curve < count; ++curve) {
        const op::Tables own = tablesOf([&](int level) {
            const double t = level / 255.0;
            return std::rint(255 * t *
                             (3 * (1 - t) * std::lerp(low[curve], high[curve], t) + t * t));
        });
        std::fill(tables.each.begin() + curve, tables.each.end(), own.each[0]);
    }
    applyInBytes(stage, {tables});
}

Param shiftLimit(const std::string& channel) {
    return symmetricRange(
        channel + "_shift_limit", {-20, 20}, {-128, 128}, channel,
        "In levels out of 255; a range within -1 to 1 is a share of white instead.");
}

Param outputChannels() {
    return {.name = "num_output_channels",
            .initial = 3,
            .whole = true,
            .limits = {1, unbounded},
            .slider = {1, 4},
            .help = "How many times the grey is repeated."};
}

} // namespace

std::vector<Transform> tones() {
    return {
        colour("RandomGamma", "Raises the values to a power.",
               {rangeFromOne("gamma_limit", pairOf(80, 120), {10, 300}, "gamma",
                             "The exponent, in hundredths."),
                probability(0.5)},
               planGamma),
        colour("RGBShift", "Adds an offset to each channel.",
               {shiftLimit("r"), shiftLimit("g"), shiftLimit("b"), probability(0.5)}, planRgbShift),
        colour("Posterize", "Keeps only the highest bits of each value.",
               {{.name = "num_bits",
                 .kind = Kind::Range,
                 .initial = 4,
                 .whole = true,
                 .limits = {0, 8},
                 .slider = {1, 7},
                 .fromScalar = [](double bits) { return Range{bits, bits}; },
                 .scalarLimits = {1, 7},
                 .reversed = Param::Reversed::Sorted,
                 .isOtherForm = isRangePerChannel,
                 .draws = {"bits"},
                 .help = "How many bits are kept; or a list with a range for each channel."},
                probability(0.5)},
               planPosterize, {"bits_0", "bits_1", "bits_2", "bits_3"}),
        colour("Solarize", "Inverts the values from a threshold up.",
               {plainRange("threshold_range", pairOf(0.5, 0.5), {0, 1}, "threshold",
                           "As a share of white."),
                probability(0.5)},
               planSolarize),
        colour("RandomToneCurve", "Bends the values along a random curve.",
               {plainNumber("scale", 0.1, {0, 1}, "How far the curve's two handles stray."),
                flag("per_channel", false, "Gives each channel a curve of its own."),
                probability(0.5)},
               planToneCurve, {"shadows", "highlights"}),
        colour("InvertImg", "Takes each value from white.", {probability(0.5)}, invert),
        colour(
            "ToGray", "Turns colour into grey.",
            {outputChannels(),
             oneOfTexts("method",
                        {"weighted_average", "from_lab", "desaturation", "average", "max", "pca"},
                        "How the channels are combined."),
             probability(0.5)},
            planToGray),
        colour("ToRGB", "Repeats the channel of a grey image.", {outputChannels(), probability(1)},
               planToRgb),
        colour("ToSepia", "Tints like an old photograph.", {probability(0.5)}, planSepia),
        colour(
            "ChannelDropout", "Sets some of the channels to one value.",
            {wholeRange("channel_drop_range", pairOf(1, 1), {1, 3}, "count", "How many channels."),
             {.name = "fill", .initial = 0, .slider = {0, 255}, .help = "The value that they get."},
             probability(0.5)},
            planChannelDropout, {"channels"})};
}

} // namespace auglens::albumentations
