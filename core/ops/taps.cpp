#include "core/ops/taps.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace auglens {
namespace {

using op::Interpolation;

/// Weights for consecutive input positions.
struct Window {
    int first = 0;
    std::vector<double> weights;
};

double cubic(double distance, double a) {
    const double d = std::abs(distance);
    return d <= 1  ? ((a + 2) * d - (a + 3)) * d * d + 1
           : d < 2 ? a * (((d - 5) * d + 8) * d - 4)
                   : 0;
}

double triangle(double distance) {
    return std::max(0.0, 1 - std::abs(distance));
}

template <class Kernel>
Window over(int first, int end, const Kernel& weightAt) {
    Window window{first, std::vector<double>(end - first)};
    for (double& weight : window.weights)
        weight = weightAt(first++);
    return window;
}

/// `stepped` is the pixel's middle as OpenCV finds it for one mode, by adding up the steps.
Window windowAt(int index, double stepped, int from, double growth, Interpolation interpolation,
                bool bothShrink) {
    const double step = 1 / growth;
    const double centre = (index + 0.5) * step - 0.5;
    const int before = static_cast<int>(std::floor(centre));
    const int cell = static_cast<int>(std::floor(index * step));
    switch (interpolation) {
    case Interpolation::Nearest:
        return {cell, {1}};
    case Interpolation::NearestExact:
        return {static_cast<int>(stepped), {1}};
    case Interpolation::Cubic:
        return over(before - 1, before + 3, [&](int at) { return cubic(at - centre, -0.75); });
    case Interpolation::Lanczos:
        return over(before - 3, before + 5, [&](int at) { return lanczos(at - centre, 4); });
    case Interpolation::Area: {
        if (bothShrink) {
            const double end = std::min<double>((index + 1) * step, from);
            return over(cell, static_cast<int>(std::ceil(end - 1e-9)), [&](double at) {
                return std::min(end, at + 1) - std::max(index * step, at);
            });
        }
        const double spill = static_cast<float>(std::max(0.0, index + 1 - (cell + 1) * growth));
        const double second = spill - std::floor(spill);
        return {cell, {1 - second, second}};
    }
    case Interpolation::Linear:
    case Interpolation::LinearExact:
        break;
    }
    return over(before, before + 2, [&](int at) { return triangle(at - centre); });
}

/// The kernel widens with the shrinking, and ends at the image's edge.
Window antialiasedAt(int index, int from, double step, Interpolation interpolation) {
    const double width = std::max(1.0, step);
    const double centre = (index + 0.5) * step;
    const int reach = interpolation == Interpolation::Linear  ? 1
                      : interpolation == Interpolation::Cubic ? 2
                                                              : 3;
    return over(std::max(0, static_cast<int>(std::floor(centre - reach * width + 0.5))),
                std::min(from, static_cast<int>(std::floor(centre + reach * width + 0.5))),
                [&](int at) {
                    const double distance = (at + 0.5 - centre) / width;
                    return reach == 1   ? triangle(distance)
                           : reach == 2 ? cubic(distance, -0.5)
                                        : lanczos(distance, 3);
                });
}

/// What lies beyond an edge is taken from the pixel there.
Taps gathered(const std::vector<Window>& windows, int from) {
    Taps taps;
    for (const Window& window : windows)
        taps.count = std::clamp(static_cast<int>(window.weights.size()), taps.count, from);
    taps.weights.resize(windows.size() * taps.count);
    for (double* weights = taps.weights.data(); const Window& window : windows) {
        const int first = taps.first.emplace_back(std::clamp(window.first, 0, from - taps.count));
        const double sum = std::accumulate(window.weights.begin(), window.weights.end(), 0.0);
        for (int at = window.first; const double weight : window.weights)
            weights[std::clamp(at++, 0, from - 1) - first] += weight / sum;
        weights += taps.count;
    }
    return taps;
}

} // namespace

double lanczos(double distance, int reach) {
    const double angle = std::numbers::pi * distance;
    return std::abs(distance) < 1e-9 ? 1
           : std::abs(distance) < reach
               ? reach * std::sin(angle) * std::sin(angle / reach) / (angle * angle)
               : 0;
}

Taps tapsOf(const op::Resize& resize, int from, int to, bool bothShrink) {
    const double growth = resize.scale > 0 ? resize.scale : static_cast<double>(to) / from;
    const double step = static_cast<double>(from) / to;
    std::vector<Window> windows(to);
    double stepped = step / 2;
    for (int index = 0; index < to; ++index, stepped += step)
        windows[index] = windowAt(index, stepped, from, growth, resize.interpolation, bothShrink);
    return gathered(windows, from);
}

Taps tapsOf(const op::Resample& resample, int from, int to) {
    const Interpolation interpolation = resample.interpolation;
    const float step = static_cast<float>(from) / static_cast<float>(to);
    std::vector<Window> windows(to);
    for (int index = 0; index < to; ++index) {
        if (interpolation == Interpolation::Nearest || from == to)
            windows[index] = {static_cast<int>(index * step), {1}};
        else if (interpolation == Interpolation::NearestExact)
            windows[index] = {static_cast<int>(static_cast<float>((index + 0.5) * step)), {1}};
        else if (resample.antialiases)
            windows[index] =
                antialiasedAt(index, from, static_cast<double>(from) / to, interpolation);
        else
            windows[index] =
                windowAt(index, 0, from, static_cast<double>(to) / from, interpolation, false);
    }
    return gathered(windows, from);
}

int roundToFixedPoint(Taps& taps) {
    const double largest = std::ranges::max(taps.weights);
    int bits = 0;
    while (bits < 22 && std::round(std::ldexp(largest, bits + 1)) <= INT16_MAX)
        ++bits;
    for (const double one = 1 << bits; double& weight : taps.weights)
        weight = static_cast<int>(weight * one + (weight < 0 ? -0.5 : 0.5));
    return bits;
}

} // namespace auglens
