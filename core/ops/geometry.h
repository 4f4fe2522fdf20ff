#pragma once

#include <array>

namespace auglens::op {

/// x' = xx * x + xy * y + x0, and likewise for y.
struct Affine {
    double xx = 1, xy = 0, x0 = 0;
    double yx = 0, yy = 1, y0 = 0;

    static Affine shift(double x, double y) { return {.x0 = x, .y0 = y}; }
    static Affine scale(double x, double y) { return {.xx = x, .yy = y}; }
    /// `first`, then this.
    Affine operator*(const Affine& first) const;
    std::array<double, 2> operator()(double x, double y) const {
        return {xx * x + xy * y + x0, yx * x + yy * y + y0};
    }
    /// All zeros if there is none, as in OpenCV.
    Affine inverse() const;
    bool operator==(const Affine&) const = default;
};

/// Four corners, clockwise from the top left.
using Quad = std::array<std::array<double, 2>, 4>;

/// An affine map whose result is divided by wx * x + wy * y + 1.
struct Homography : Affine {
    double wx = 0, wy = 0;

    /// Not finite if three corners are in line.
    static Homography between(const Quad& from, const Quad& to);
    bool isAffine() const { return wx == 0 && wy == 0; }
    Homography operator*(const Homography& first) const;
    // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): values, never used through a base
    std::array<double, 2> operator()(double x, double y) const;
    Homography inverse() const;
    // NOLINTEND(bugprone-derived-method-shadowing-base-method)
    bool operator==(const Homography&) const = default;
};

} // namespace auglens::op
