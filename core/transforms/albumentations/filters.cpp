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

void planSharpen(StageContext& stage) {
    const double alpha = stage.draws.uniform("alpha", stage.args.range("alpha"));
    if (stage.args.text("method") != "kernel")
        notReproduced(stage, "the method “gaussian”");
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
                {.name = "alias_blur",
                 .kind = Kind::Range,
                 .initial = pairOf(0.1, 0.5),
                 .limits = {0, unbounded},
                 .slider = {0, 2},
                 .fromScalar = [](double most) { return Range{0, most}; },
                 .scalarLimits = {0, unbounded},
                 .reversed = Param::Reversed::Sorted,
                 .draws = {"alias_blur"},
                 .help = "The deviation of the Gaussian that softens the disc's edge."},
                probability(0.5)},
               planDefocus),
        filter("Sharpen", "Strengthens edges.",
               {alpha(),
                unordered(plainRange("lightness", pairOf(0.5, 1.0), {0, 2}, "lightness",
                                     "The gain of the sharpened picture; below 1 it darkens."),
                          {0, unbounded}),
                oneOfTexts("method", {"kernel", "gaussian"}, "Only “kernel” is previewed."),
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
