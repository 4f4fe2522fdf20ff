#include "core/backends/torch/resize_taps.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace auglens::libtorch {
namespace {

using op::Interpolation;

/// Weights for consecutive input positions.
struct Window {
    int first = 0;
    std::vector<double> weights;
};

double cubic(double distance) {
    constexpr double a = -0.75;
    const double d = std::abs(distance);
    return d <= 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : a * (((d - 5) * d + 8) * d - 4);
}

double lanczos(double distance) {
    const double angle = std::numbers::pi * distance;
    return std::abs(distance) < 1e-9 ? 1
                                     : 4 * std::sin(angle) * std::sin(angle / 4) / (angle * angle);
}

double triangle(double distance) {
    return 1 - std::abs(distance);
}

Window around(double centre, int radius, double (*kernel)(double)) {
    Window window{static_cast<int>(std::floor(centre)) - radius + 1};
    for (int tap = 0; tap < 2 * radius; ++tap)
        window.weights.push_back(kernel(window.first + tap - centre));
    return window;
}

Window overlaps(double start, double end) {
    Window window{static_cast<int>(std::floor(start))};
    for (int cell = window.first; cell < end - 1e-9; ++cell)
        window.weights.push_back(std::min(end, cell + 1.0) - std::max<double>(start, cell));
    return window;
}

/// `stepped` is the pixel's middle as OpenCV finds it for one mode, by adding up the steps.
Window windowAt(int index, double stepped, int from, int to, Interpolation interpolation,
                bool bothShrink) {
    const double growth = static_cast<double>(to) / from;
    const double step = 1 / growth;
    const double centre = (index + 0.5) * step - 0.5;
    const int cell = static_cast<int>(std::floor(index * step));
    switch (interpolation) {
    case Interpolation::Nearest:
        return {cell, {1}};
    case Interpolation::NearestExact:
        return {static_cast<int>(stepped), {1}};
    case Interpolation::Cubic:
        return around(centre, 2, cubic);
    case Interpolation::Lanczos:
        return around(centre, 4, lanczos);
    case Interpolation::Area: {
        if (bothShrink)
            return overlaps(index * step, (index + 1) * step);
        const double spill = static_cast<float>(std::max(0.0, index + 1 - (cell + 1) * growth));
        const double second = spill - std::floor(spill);
        return {cell, {1 - second, second}};
    }
    case Interpolation::Linear:
    case Interpolation::LinearExact:
        break;
    }
    return around(centre, 1, triangle);
}

} // namespace

Taps resizeTaps(int from, int to, Interpolation interpolation, bool bothShrink) {
    Taps taps;
    const double step = static_cast<double>(from) / to;
    double stepped = step / 2;
    for (int index = 0; index < to; ++index) {
        const Window window = windowAt(index, stepped, from, to, interpolation, bothShrink);
        stepped += step;
        double sum = 0;
        for (const double weight : window.weights)
            sum += weight;
        for (std::size_t tap = 0; tap < window.weights.size(); ++tap) {
            if (tap == taps.indices.size()) {
                taps.indices.emplace_back(to, 0);
                taps.weights.emplace_back(to, 0.0F);
            }
            taps.indices[tap][index] =
                std::clamp(window.first + static_cast<int>(tap), 0, from - 1);
            taps.weights[tap][index] = static_cast<float>(window.weights[tap] / sum);
        }
    }
    return taps;
}

} // namespace auglens::libtorch
