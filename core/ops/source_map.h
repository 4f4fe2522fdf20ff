#pragma once

#include "core/ops/image.h"

#include <variant>

namespace auglens::op {

/// torchvision's sampling grid, in its float32 arithmetic, which decides between two nearest
/// pixels.
struct GridMap {
    /// From output to input. An affine one has 6, about the centres; a perspective one has 8.
    std::vector<float> coefficients;
    int fromWidth = 0;
    int fromHeight = 0;
    bool operator==(const GridMap&) const = default;
};

/// A source for each column, and one for each row.
struct SeparableMap {
    std::vector<float> columns;
    std::vector<float> rows;
    bool operator==(const SeparableMap&) const = default;
};

/// Radial distortion about the centre.
struct LensMap {
    double strength = 0;
    bool isFisheye = false;
    bool operator==(const LensMap&) const = default;
};

/// Displaces by blurred noise whose largest value was 1.
struct ElasticMap {
    std::uint64_t key = 0;
    double gain = 1;
    double sigma = 1;
    /// Of the Gaussian kernel.
    int reach = 4;
    bool sharesAxes = false;
    bool isUniform = false;
    bool operator==(const ElasticMap&) const = default;
};

/// Where each output pixel comes from, with pixel centres at whole numbers. The host works it out
/// when it is first needed, once for the picture, the masks and the labels.
class SourceMap {
public:
    using Shape = std::variant<GridMap, SeparableMap, LensMap, ElasticMap>;

    SourceMap(Shape shape, int width, int height);

    const Shape& shape() const { return m_shape; }
    int width() const { return m_width; }
    int height() const { return m_height; }
    /// Contiguous float32, x then y. Any thread may ask.
    const Image& positions() const;

    bool operator==(const SourceMap& other) const {
        return m_shape == other.m_shape && m_width == other.m_width && m_height == other.m_height;
    }

private:
    struct Cache;

    Shape m_shape;
    int m_width;
    int m_height;
    std::shared_ptr<Cache> m_cache;
};

} // namespace auglens::op
