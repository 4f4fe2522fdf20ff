#include "core/ops/source_map.h"

#include "core/ops/noise.h"

#include <algorithm>
#include <cmath>
#include <mutex>

namespace auglens::op {
namespace {

/// Rows of floats.
struct Plane {
    int width = 0;
    int height = 0;
    std::vector<float> values = std::vector<float>(static_cast<std::size_t>(width) * height);

    float* row(int y) { return values.data() + static_cast<std::size_t>(y) * width; }
    const float* row(int y) const { return values.data() + static_cast<std::size_t>(y) * width; }

    Plane transposed() const {
        Plane turned{height, width};
        for (int y = 0; y < height; ++y)
            for (int x = 0; x < width; ++x)
                turned.row(x)[y] = row(y)[x];
        return turned;
    }

    /// Adds the rows from `first` on to `sum`, each by its weight; those at the edges repeat.
    void addRows(int first, std::span<const float> weights, float* __restrict sum) const {
        for (const float weight : weights) {
            const float* from = row(std::clamp(first++, 0, height - 1));
            for (int x = 0; x < width; ++x)
                sum[x] += weight * from[x];
        }
    }
};

/// Blurred noise is smooth, so it is blurred only at nodes this many sigmas apart, and interpolated
/// between them. That is off by about a ten-thousandth of the displacement.
constexpr double nodeSpacing = 0.2;

/// The blur down the columns at the nodes of `length` rows from `first`, with a node before them
/// and two after.
Plane blurredAtNodes(const Plane& plane, std::span<const float> kernel, int first, int length,
                     int step) {
    Plane nodes{plane.width, (length - 1) / step + 4};
    for (int node = 0; node < nodes.height; ++node)
        plane.addRows(first + (node - 1) * step - static_cast<int>(kernel.size() / 2), kernel,
                      nodes.row(node));
    return nodes;
}

/// Catmull-Rom interpolation between the rows that blurredAtNodes() gave.
Plane betweenNodes(const Plane& nodes, int length, int step) {
    Plane rows{nodes.width, length};
    for (int y = 0; y < length; ++y) {
        const float t = static_cast<float>(y % step) / static_cast<float>(step);
        const float u = 1 - t;
        const std::array weights{-t * u * u / 2, u * (1 + t - 1.5F * t * t),
                                 t * (1 + u - 1.5F * u * u), -u * t * t / 2};
        if (t == 0)
            std::copy_n(nodes.row(y / step + 1), nodes.width, rows.row(y));
        else
            nodes.addRows(y / step, weights, rows.row(y));
    }
    return rows;
}

struct Filler {
    float* positions;
    int width;
    int height;

    template <class Source>
    void fill(const Source& sourceOf) const {
        for (int y = 0; y < height; ++y) {
            float* row = positions + std::size_t{2} * y * width;
            for (int x = 0; x < width; ++x) {
                const std::array<float, 2> source = sourceOf(x, y);
                row[2 * x] = source[0];
                row[2 * x + 1] = source[1];
            }
        }
    }

    void operator()(const GridMap& grid) const {
        const std::array halves{0.5F * grid.fromWidth, 0.5F * grid.fromHeight};
        std::array<float, 8> m{};
        for (std::size_t i = 0; i < grid.coefficients.size(); ++i)
            m[i] = i < 6 ? grid.coefficients[i] / halves[i / 3] : grid.coefficients[i];
        const auto inPixels = [=](float x, float y) {
            return std::array{(x + 1) * halves[0] - 0.5F, (y + 1) * halves[1] - 0.5F};
        };
        if (grid.coefficients.size() == 6) {
            fill([=, left = 0.5F * (1 - width), top = 0.5F * (1 - height)](int column, int row) {
                const float x = left + column;
                const float y = top + row;
                return inPixels(x * m[0] + y * m[1] + m[2], x * m[3] + y * m[4] + m[5]);
            });
            return;
        }
        fill([=](int column, int row) {
            const float x = column + 0.5F;
            const float y = row + 0.5F;
            const float w = x * m[6] + y * m[7] + 1;
            return inPixels((x * m[0] + y * m[1] + m[2]) / w - 1,
                            (x * m[3] + y * m[4] + m[5]) / w - 1);
        });
    }

    void operator()(const SeparableMap& map) const {
        fill([&](int x, int y) { return std::array{map.columns[x], map.rows[y]}; });
    }

    void operator()(const LensMap& lens) const {
        const double centreX = width / 2.0;
        const double centreY = height / 2.0;
        // The camera model measures from the middle pixel, and each axis by its own length.
        const double offset = lens.isFisheye ? 0 : 0.5;
        const double diagonal = centreX * centreX + centreY * centreY;
        const double perX = 1 / (lens.isFisheye ? diagonal : 4 * centreX * centreX);
        const double perY = 1 / (lens.isFisheye ? diagonal : 4 * centreY * centreY);
        const double second = lens.strength;
        const double fourth = lens.isFisheye ? 0 : lens.strength;
        fill([=](int column, int row) {
            const double x = column - centreX + offset;
            const double y = row - centreY + offset;
            const double squared = x * x * perX + y * y * perY;
            const double zoom = 1 + (second + fourth * squared) * squared;
            return std::array{static_cast<float>(x * zoom + centreX),
                              static_cast<float>(y * zoom + centreY)};
        });
    }

    void operator()(const ElasticMap& elastic) const {
        // Albumentations blurs both axes' noise as one tall image, so they bleed into each other.
        Plane noise{width, elastic.sharesAxes ? height : 2 * height};
        NoiseStream stream(elastic.key);
        float largest = elastic.isUniform ? 1 : 0;
        for (float& value : noise.values) {
            value = elastic.isUniform ? 2 * stream.uniform() - 1 : stream.unboundedNormal();
            largest = std::max(largest, std::abs(value));
        }
        const std::vector<float> kernel = gaussianWeights(elastic.reach, elastic.sigma);
        // A kernel that is cut short leaves the noise rough.
        const int step = elastic.reach < 3 * elastic.sigma
                             ? 1
                             : std::max(1, static_cast<int>(elastic.sigma * nodeSpacing));
        const auto displacement = [&](int firstRow) {
            const Plane nodes =
                blurredAtNodes(blurredAtNodes(noise, kernel, firstRow, height, step).transposed(),
                               kernel, 0, width, step);
            return betweenNodes(betweenNodes(nodes, width, step).transposed(), height, step);
        };
        const Plane across = displacement(0);
        const Plane down = elastic.sharesAxes ? across : displacement(height);
        fill([&, gain = static_cast<float>(elastic.gain / largest)](int x, int y) {
            return std::array{x + gain * across.row(y)[x], y + gain * down.row(y)[x]};
        });
    }
};

} // namespace

struct SourceMap::Cache {
    std::once_flag once;
    Image positions;
};

SourceMap::SourceMap(Shape shape, int width, int height)
    : m_shape(std::move(shape)), m_width(width), m_height(height),
      m_cache(std::make_shared<Cache>()) {}

const Image& SourceMap::positions() const {
    std::call_once(m_cache->once, [&] {
        const Image positions(ImageInfo::of(m_height, m_width, 2, DType::Float32));
        std::visit(Filler{reinterpret_cast<float*>(positions.data()), m_width, m_height}, m_shape);
        m_cache->positions = positions;
    });
    return m_cache->positions;
}

} // namespace auglens::op
