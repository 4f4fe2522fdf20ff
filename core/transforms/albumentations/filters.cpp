// Transforms that convolve with a kernel of their own, and compression.

#include "core/transforms/albumentations/common.h"
#include "core/transforms/albumentations/families.h"
#include "core/transforms/value_ranges.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace auglens::albumentations {
namespace {

Transform filter(std::string name, std::string summary, std::vector<Param> params,
                 void (*plan)(StageContext&), std::vector<std::string> draws = {}) {
    return pixelTransform("Blur and noise", std::move(name), std::move(summary), std::move(params),
                          plan, std::move(draws));
}

void convolve(StageContext& stage, const op::Convolve& kernel) {
    expectUnitFloats(stage);
    stage.apply(kernel);
    clipFloats(stage);
}

/// Checked before the weights are made, as their number is the square.
op::Convolve emptyKernel(int size) {
    if (size < 1 || size > op::maxKernel)
        throw std::length_error("the kernel is past the limit of " + std::to_string(op::maxKernel));
    return {size, std::vector<float>(static_cast<std::size_t>(size) * size)};
}

void normalise(op::Convolve& kernel) {
    const float sum = std::reduce(kernel.weights.begin(), kernel.weights.end());
    for (float& weight : kernel.weights)
        weight /= sum;
}

/// `alpha` of the effect, and the rest of the picture as it is.
op::Convolve blended(double alpha, const std::array<double, 9>& effect) {
    op::Convolve kernel = emptyKernel(3);
    for (std::size_t i = 0; i < effect.size(); ++i)
        kernel.weights[i] = static_cast<float>(alpha * effect[i] + (i == 4 ? 1 - alpha : 0));
    return kernel;
}

/// OpenCV blurs whole numbers with weights in fixed point, each passing its rounding error inwards.
void roundWeights(std::vector<float>& weights, double one) {
    double error = 0;
    float& centre = weights[weights.size() / 2] = 1;
    for (std::size_t tap = 0; tap < weights.size() / 2; ++tap) {
        const double wanted = weights[tap] * one + error;
        error = wanted - std::rint(wanted);
        weights[tap] = weights[weights.size() - 1 - tap] =
            static_cast<float>(std::rint(wanted) / one);
        centre -= 2 * weights[tap];
    }
}

void sharpenByGaussian(StageContext& stage, double alpha) {
    const DType dtype = stage.image().dtype;
    if (stage.args.whole("kernel_size") % 2 == 0)
        stage.fail("invalid-argument", "“kernel_size” must be odd, or OpenCV raises.");
    std::vector<float> weights =
        gaussianKernel(stage.args.whole("kernel_size"), stage.args.number("sigma"));
    if (!isFloat(dtype)) {
        roundWeights(weights, fullScale(dtype) + 1);
        stage.report(Severity::Warning, "wrapped-values",
                     "With “gaussian”, Albumentations 2.0.8 subtracts whole numbers, which wrap "
                     "around: every pixel that is darker than its surroundings turns bright. Use "
                     "the method “kernel”, or UnsharpMask.");
    }
    expectUnitFloats(stage);
    stage.apply(op::Sharpen{op::Sharpen::Style::Wrapping, weights, static_cast<float>(alpha)});
}

void planUnsharpMask(StageContext& stage) {
    const int size = drawKernel(stage);
    const double sigma = stage.draws.uniform("sigma", stage.args.range("sigma_limit"));
    const double alpha = stage.draws.uniform("alpha", stage.args.range("alpha"));
    applyInFloats(stage, op::Sharpen{op::Sharpen::Style::Masked, gaussianKernel(size, sigma),
                                     static_cast<float>(alpha),
                                     static_cast<float>(stage.args.number("threshold"))});
}

void planDownscale(StageContext& stage) {
    const double scale = stage.draws.uniform("scale", stage.args.range("scale_range"));
    const Args modes = stage.args.record("interpolation_pair");
    const int width = stage.image().width;
    const int height = stage.image().height;
    const op::Resize down{rounded(width * scale), rounded(height * scale),
                          modes.as<op::Interpolation>("downscale"), scale};
    if (down.width == width && down.height == height)
        applyInBytes(stage, {});
    else
        applyInBytes(stage,
                     {down, op::Resize{width, height, modes.as<op::Interpolation>("upscale")}});
}

Param interpolationPair() {
    const auto mode = [](std::string name, std::string help) {
        Param param = required(maskInterpolation(Resampler::Resize));
        param.name = std::move(name);
        param.help = std::move(help);
        return param;
    };
    return {.name = "interpolation_pair",
            .kind = Kind::Record,
            .initial = Value::Map{{"upscale", 0}, {"downscale", 0}},
            .fields = {mode("downscale", "On the way down."), mode("upscale", "On the way back.")},
            .help = "How the image is resampled."};
}

void planSharpen(StageContext& stage) {
    const double alpha = stage.draws.uniform("alpha", stage.args.range("alpha"));
    if (stage.args.text("method") == "gaussian") {
        sharpenByGaussian(stage, alpha);
        return;
    }
    const double centre = 8 + stage.draws.uniform("lightness", stage.args.range("lightness"));
    convolve(stage, blended(alpha, {-1, -1, -1, -1, centre, -1, -1, -1, -1}));
}

void planEmboss(StageContext& stage) {
    const double alpha = stage.draws.uniform("alpha", stage.args.range("alpha"));
    const double s = stage.draws.uniform("strength", stage.args.range("strength"));
    convolve(stage, blended(alpha, {-1 - s, -s, 0, -s, 1, s, 0, s, 1 + s}));
}

void planMotionBlur(StageContext& stage) {
    op::Convolve kernel = emptyKernel(drawKernel(stage));
    const double angle = radians(stage.draws.uniform("angle", stage.args.range("angle_range")));
    const double direction = stage.draws.uniform("direction", stage.args.range("direction_range"));
    const int reach = kernel.size / 2;
    const auto centre = [&](std::string_view draw) {
        return reach + (stage.args.flag("allow_shifted")
                            ? stage.draws.uniform(draw, {-1, 1}) * reach / 2
                            : 0);
    };
    const double x = centre("shift_x");
    const double y = centre("shift_y");
    const auto cell = [&](double position) {
        return std::clamp(rounded(position), 0, kernel.size - 1);
    };
    for (int step = 0; step < kernel.size; ++step) {
        const double along =
            reach * std::lerp(std::max(direction, 0.0) - 1, std::min(direction, 0.0) + 1,
                              step / std::max(1.0, kernel.size - 1.0));
        kernel.weights[cell(y + along * std::sin(angle)) * kernel.size +
                       cell(x + along * std::cos(angle))] = 1;
    }
    normalise(kernel);
    convolve(stage, kernel);
}

void planDefocus(StageContext& stage) {
    const int radius = std::clamp(drawWhole(stage, "radius", "radius"), 0, op::maxKernel);
    const double sigma = stage.draws.uniform("alias_blur", stage.args.range("alias_blur"));
    const int reach = std::max(8, radius);
    const int softening = radius <= 8 ? 1 : 2;
    // With no sigma, OpenCV takes binomial weights.
    const auto weight = [&](int offset) {
        const int distance = std::abs(offset);
        return sigma > 0        ? std::exp(-0.5 * std::pow(offset / sigma, 2))
               : softening == 1 ? 2 - distance
                                : std::array{6, 4, 1}[distance];
    };
    const auto reflected = [&](int at) {
        return std::abs(at) > reach ? 2 * reach - std::abs(at) : at;
    };
    const auto isInDisc = [&](int x, int y) { return x * x + y * y <= radius * radius; };

    op::Convolve kernel = emptyKernel(2 * reach + 1);
    double area = 0;
    double softness = 0;
    for (int offset = -softening; offset <= softening; ++offset)
        softness += weight(offset);
    for (int cell = 0; float& entry : kernel.weights) {
        const int x = cell % kernel.size - reach;
        const int y = cell++ / kernel.size - reach;
        area += isInDisc(x, y) ? 1 : 0;
        for (int dy = -softening; dy <= softening; ++dy)
            for (int dx = -softening; dx <= softening; ++dx)
                entry += isInDisc(reflected(x + dx), reflected(y + dy))
                             ? static_cast<float>(weight(dx) * weight(dy))
                             : 0;
    }
    for (float& entry : kernel.weights)
        entry = static_cast<float>(entry / (area * softness * softness));
    convolve(stage, kernel);
}

void planCompression(StageContext& stage) {
    const int quality = drawWhole(stage, "quality", "quality_range");
    applyInBytes(stage, {op::Codec{stage.args.text("compression_type") == "webp", quality}});
}

Param unordered(Param param, Range limits) {
    param.limits = limits;
    param.reversed = Param::Reversed::Kept;
    return param;
}

Param alpha() {
    return unordered(plainRange("alpha", pairOf(0.2, 0.5), {0, 1}, "alpha",
                                "The share of the effect in the result."),
                     {0, 1});
}

} // namespace

std::vector<Transform> filters() {
    Param radius =
        rangeFromOne("radius", pairOf(3, 10), {1, 30}, "radius", "The radius of the disc.");
    radius.whole = true;
    Param quality =
        wholeRange("quality_range", pairOf(99, 100), {1, 100}, "quality", "100 is the best.");
    quality.limits.high = 100;
    Param threshold = wholeNumber("threshold", 10, {0, 255},
                                  "The levels by which an edge differs from its blur.");
    threshold.limits.high = 255;
    return {
        filter("MotionBlur", "Blurs along a line.",
               {blurLimit(),
                flag("allow_shifted", true,
                     "Lets the line miss the centre, which shifts the picture against its labels."),
                plainRange("angle_range", pairOf(0, 360), {0, 360}, "angle",
                           "The line's angle, in degrees."),
                plainRange("direction_range", pairOf(-1.0, 1.0), {-1, 1}, "direction",
                           "0 blurs both ways; -1 and 1 only one."),
                probability(0.5)},
               planMotionBlur, {"shift_x", "shift_y"}),
        filter("Defocus", "Blurs with a disc, as a lens does.",
               {radius,
                fromZero(plainRange("alias_blur", pairOf(0.1, 0.5), {0, 2}, "alias_blur",
                                    "The deviation of the Gaussian that softens the disc's edge."),
                         unbounded),
                probability(0.5)},
               planDefocus),
        filter("Sharpen", "Strengthens edges.",
               {alpha(),
                unordered(plainRange("lightness", pairOf(0.5, 1.0), {0, 2}, "lightness",
                                     "The gain of the sharpened picture; below 1 it darkens."),
                          {0, unbounded}),
                oneOfTexts("method", {"kernel", "gaussian"},
                           "A 3×3 kernel, or the difference from a blur."),
                {.name = "kernel_size",
                 .initial = 5,
                 .whole = true,
                 .limits = {3, unbounded},
                 .slider = {3, 31},
                 .step = 2,
                 .help = "For the method “gaussian”."},
                {.name = "sigma",
                 .initial = 1.0,
                 .limits = {0, unbounded},
                 .slider = {0.1, 5},
                 .help = "For the method “gaussian”."},
                probability(0.5)},
               planSharpen),
        filter("UnsharpMask", "Sharpens where the picture has edges.",
               {blurLimit(),
                fromZero(plainRange("sigma_limit", 0.0, {0, 5}, "sigma",
                                    "The blur's deviation; 0 follows from its size."),
                         unbounded),
                fromZero(alpha(), 1), threshold, probability(0.5)},
               planUnsharpMask),
        filter("Downscale", "Shrinks the image and enlarges it again.",
               {plainRange("scale_range", pairOf(0.25, 0.25), {0, 1}, "scale", "The factor."),
                interpolationPair(), probability(0.5)},
               planDownscale),
        filter("Emboss", "Gives edges a relief.",
               {alpha(),
                unordered(plainRange("strength", pairOf(0.2, 0.7), {0, 2}, "strength",
                                     "The height of the relief."),
                          {0, unbounded}),
                probability(0.5)},
               planEmboss),
        filter("ImageCompression", "Encodes and decodes with a loss.",
               {oneOfTexts("compression_type", {"jpeg", "webp"}, "The codec."), quality,
                probability(0.5)},
               planCompression)};
}

} // namespace auglens::albumentations
