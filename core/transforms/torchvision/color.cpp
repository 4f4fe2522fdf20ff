// Transforms that change the image alone.

#include "core/support/text.h"
#include "core/transforms/torchvision/adjustments.h"
#include "core/transforms/torchvision/common.h"
#include "core/transforms/torchvision/families.h"

#include <algorithm>
#include <cmath>

namespace auglens::torchvision {
namespace {

constexpr const char* family = "Colour";
constexpr const char* pillowRounding = "Pillow rounds otherwise, by about a level";
constexpr const char* pillowJitter =
    "Pillow rounds otherwise, and turns the hue in 8 bits, which is off by several levels";

struct Jitter {
    const char* name;
    void (*adjust)(StageContext&, double);
    double neutral;
};
constexpr std::array<Jitter, 4> jitters{{{"brightness", adjustBrightness, 1},
                                         {"contrast", adjustContrast, 1},
                                         {"saturation", adjustSaturation, 1},
                                         {"hue", adjustHue, 0}}};
using Amounts = std::array<std::optional<double>, 4>;

void jitter(StageContext& stage, const Amounts& amounts, const std::vector<int>& order) {
    for (const int step : order)
        if (amounts[step])
            jitters[step].adjust(stage, *amounts[step]);
}

void planColorJitter(StageContext& stage) {
    const std::vector<int> order = stage.draws.permutation("order", 4);
    Amounts amounts;
    for (std::size_t step = 0; const auto& [name, adjust, neutral] : jitters) {
        if (!stage.args[name].isNull() && stage.args.range(name) != Range{neutral, neutral})
            amounts[step] = drawFrom(stage, name, stage.args.range(name));
        ++step;
    }
    jitter(stage, amounts, order);
}

void shuffleChannels(StageContext& stage) {
    stage.apply(op::Channels{stage.draws.permutation("channels", stage.image().channels)});
}

void planPhotometricDistort(StageContext& stage) {
    const auto isMade = [&](const std::string& name) {
        return stage.draws.isMade(name, stage.draws.quantile(name + "?") < stage.args.number("p"));
    };
    Amounts amounts;
    for (std::size_t step = 0; const Jitter& each : jitters) {
        if (isMade(each.name))
            amounts[step] = drawFrom(stage, each.name, stage.args.range(each.name));
        ++step;
    }
    jitter(stage, amounts,
           stage.draws.coin("contrast_last") ? std::vector{0, 2, 3, 1} : std::vector{0, 1, 2, 3});
    if (isMade("channels"))
        shuffleChannels(stage);
}

void turnGrey(StageContext& stage, int channels) {
    requireGreyOrRgb(stage);
    if (stage.image().channels == 3)
        stage.apply(op::GreyBlend{0, /*truncates=*/true});
    if (stage.image().channels != channels)
        stage.apply(op::Channels{std::vector(channels, 0)});
}

void planGrayscale(StageContext& stage) {
    turnGrey(stage, stage.args.whole("num_output_channels"));
}

void planRandomGrayscale(StageContext& stage) {
    turnGrey(stage, stage.image().channels);
}

void planPosterize(StageContext& stage) {
    posterize(stage, stage.args.whole("bits"));
}

void planSolarize(StageContext& stage) {
    solarize(stage, stage.args.number("threshold"));
}

void planSharpness(StageContext& stage) {
    adjustSharpness(stage, stage.args.number("sharpness_factor"));
}

void planGaussianBlur(StageContext& stage) {
    const double sigma = drawFrom(stage, "sigma", stage.args.range("sigma"));
    const std::vector<double> sizes = stage.args.numbers("kernel_size");
    const auto weightsOf = [&](double size, int length) {
        if (size > op::maxKernel)
            throw std::length_error(fmt("the kernel is past the limit of {}", op::maxKernel));
        const int reach = static_cast<int>(size) / 2;
        if (reach >= length)
            stage.fail("crop-too-large",
                       "The kernel reaches past the mirrored image, so the library raises.");
        return gaussianWeights(reach, sigma);
    };
    stage.apply(op::Filter{weightsOf(sizes.front(), stage.image().width),
                           weightsOf(sizes.back(), stage.image().height)});
}

void erase(StageContext& stage, int width, int height) {
    const ImageInfo& image = stage.image();
    if (stage.args["value"].isText()) {
        if (!isFloat(image.dtype))
            stage.report(Severity::Warning, "wrong-dtype",
                         "“random” is standard normal noise, which whole numbers hold as black and "
                         "white specks. Move this stage after Normalize.");
        const std::uint64_t key = stage.draws.pattern();
        stage.apply(op::Scatter{
            op::Scatter::Kind::NormalHoles, key, {placeAtRandom(stage, width, height)}});
        return;
    }
    const std::vector<double> values = stage.args.numbers("value");
    if (values.size() > 1 && std::ssize(values) != image.channels)
        stage.fail("wrong-channels", fmt("“value” has {} numbers for {}, so the library raises.",
                                         values.size(), counted(image.channels, "channel")));
    op::Fill fill{{placeAtRandom(stage, width, height)}};
    for (int channel = 0; channel < image.channels; ++channel) {
        const double value = values[channel % values.size()];
        fill.fill[channel] = static_cast<float>(isFloat(image.dtype) ? value : std::trunc(value));
    }
    stage.apply(fill);
}

void planErasing(StageContext& stage) {
    constexpr int attempts = 10;
    const ImageInfo& image = stage.image();
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const double area = drawFrom(stage, "scale", stage.args.range("scale"), attempt) *
                            image.width * image.height;
        const double ratio = stage.draws.logUniform("ratio", stage.args.range("ratio"), attempt);
        const int height = rounded(std::sqrt(area * ratio));
        const int width = rounded(std::sqrt(area / ratio));
        if (height < image.height && width < image.width) {
            erase(stage, width, height);
            return;
        }
    }
}

/// Brightness, contrast, saturation and hue.
std::vector<Param> jitterParams(const std::array<Value, 4>& initial) {
    const auto factor = [](const std::string& name, const Value& value, std::string help) {
        Param param = plainRange(name, value, {0, 2}, name, std::move(help));
        param.limits.high = unbounded;
        return param;
    };
    return {factor("brightness", initial[0], "Multiplies the values."),
            factor("contrast", initial[1], "Multiplies the distance from the mean grey."),
            factor("saturation", initial[2], "Multiplies the distance from a pixel's grey."),
            plainRange("hue", initial[3], {-0.5, 0.5}, "hue",
                       "Turns the hue by this share of the colour wheel.")};
}

Transform colorJitter() {
    std::vector<Param> params = jitterParams({0.2, 0.2, 0.2, 0.05});
    for (Param& param : params) {
        const bool isHue = param.name == "hue";
        param = optional(std::move(param));
        param.startsSet = true;
        param.scalarLimits = {0, isHue ? 0.5 : unbounded};
        param.help += isHue ? " A single number n means −n to n."
                            : " A single number n means 1 − n to 1 + n.";
        param.fromScalar =
            isHue ? +[](double reach) { return Range{-reach, reach}; }
                  : +[](double reach) { return Range{std::max(0.0, 1 - reach), 1 + reach}; };
    }
    return onPixels<planColorJitter>(
        family, {"ColorJitter",
                 "Changes brightness, contrast, saturation and hue, in a random order.",
                 params,
                 {"order"},
                 pillowJitter});
}

Transform photometricDistort() {
    std::vector<Param> params = jitterParams(
        {pairOf(0.875, 1.125), pairOf(0.5, 1.5), pairOf(0.5, 1.5), pairOf(-0.05, 0.05)});
    params.push_back(plainNumber("p", 0.5, {0, 1}, "The probability of each of the five changes."));
    Transform transform = onPixels<planPhotometricDistort>(
        family, {"RandomPhotometricDistort",
                 "Changes brightness, contrast, saturation and hue, and shuffles the channels.",
                 params,
                 {"contrast_last", "channels"},
                 pillowJitter});
    transform.schema.gating = Schema::Gating::Never;
    return transform;
}

Transform gaussianBlur() {
    Param size = required(
        wholes("kernel_size", 5, {1, 51}, {1, 2}, "The kernel's side, or [width, height]; odd."));
    size.step = 2;
    Param sigma =
        positiveRange("sigma", pairOf(0.1, 2.0), {0.1, 10}, "sigma", "The kernel's deviation.");
    sigma.fromScalar = [](double value) { return Range{value, value}; };
    sigma.scalarLimits = sigma.limits;
    return onPixels<planGaussianBlur>(
        "Blur and noise", {"GaussianBlur", "Blurs with a Gaussian kernel.", {size, sigma}},
        [](const Args& args) {
            return invalidIf(
                std::ranges::any_of(args.numbers("kernel_size"),
                                    [](double side) { return std::fmod(side, 2) == 0; }),
                "“kernel_size” must be odd.");
        });
}

} // namespace

std::vector<Transform> color() {
    const Param half = probability(0.5);
    Param bits = required(wholeNumber("bits", 4, {0, 8}, "How many bits are kept."));
    bits.limits.high = 8;
    return {
        colorJitter(),
        photometricDistort(),
        onPixels<planGrayscale>(family, {"Grayscale",
                                         "Turns colour into grey.",
                                         {{.name = "num_output_channels",
                                           .kind = Kind::Choice,
                                           .initial = 1,
                                           .choices = {{1, "1"}, {3, "3"}},
                                           .help = "How many times the grey is repeated."}},
                                         {},
                                         pillowRounding}),
        onPixels<planRandomGrayscale>(family, {"RandomGrayscale",
                                               "Turns colour into grey, and keeps the channels.",
                                               {probability(0.1)},
                                               {},
                                               pillowRounding}),
        onPixels<shuffleChannels>(
            family,
            {"RandomChannelPermutation", "Puts the channels in a random order.", {}, {"channels"}}),
        onPixels<invert>(family, {"RandomInvert", "Takes each value from white.", {half}}),
        onPixels<planPosterize>(
            family,
            {"RandomPosterize", "Keeps only the highest bits of each value.", {bits, half}}),
        onPixels<planSolarize>(
            family,
            {"RandomSolarize",
             "Inverts the values from a threshold up.",
             {required(plainNumber("threshold", 128, {-unbounded, unbounded},
                                   "In the image's units: up to 255 for 8 bits, and 1 for floats.",
                                   Range{0, 255})),
              half}}),
        onPixels<autocontrast>(family, {"RandomAutocontrast",
                                        "Stretches each channel from black to white.",
                                        {half},
                                        {},
                                        pillowRounding}),
        onPixels<equalize>(
            family,
            {"RandomEqualize", "Spreads the values so that all are equally common.", {half}}),
        onPixels<planSharpness>(
            "Blur and noise",
            {"RandomAdjustSharpness",
             "Sharpens or softens.",
             {required(plainNumber("sharpness_factor", 2, {0, unbounded},
                                   "0 blurs, 1 changes nothing, and 2 sharpens.", Range{0, 5})),
              half},
             {},
             pillowRounding}),
        gaussianBlur(),
        onPixels<planErasing>(
            "Dropout",
            {"RandomErasing",
             "Fills one rectangle; labels stay as they are.",
             {half,
              plainRange("scale", pairOf(0.02, 0.33), {0, 1}, "scale",
                         "The hole's share of the image's area."),
              positiveRange("ratio", pairOf(0.3, 3.3), {0.1, 10}, "ratio",
                            "Its height over its width."),
              {.name = "value",
               .kind = Kind::Numbers,
               .initial = 0.0,
               .slider = {0, 255},
               .isOtherForm = [](const Value& value) { return value.text() == "random"; },
               .help = "One number, one per channel, or random for standard normal noise."},
              inPlace()},
             {"top", "left", "pattern"}})};
}

} // namespace auglens::torchvision
