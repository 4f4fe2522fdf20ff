#include "core/ops/geometry.h"

namespace auglens::op {
namespace {

using Matrix = std::array<double, 9>;

Matrix matrixOf(const Homography& h) {
    return {h.xx, h.xy, h.x0, h.yx, h.yy, h.y0, h.wx, h.wy, 1};
}

Homography normalised(const Matrix& m) {
    return {{m[0] / m[8], m[1] / m[8], m[2] / m[8], m[3] / m[8], m[4] / m[8], m[5] / m[8]},
            m[6] / m[8],
            m[7] / m[8]};
}

Matrix product(const Matrix& a, const Matrix& b) {
    Matrix result{};
    for (int cell = 0; cell < 9; ++cell)
        for (int k = 0; k < 3; ++k)
            result[cell] += a[cell / 3 * 3 + k] * b[3 * k + cell % 3];
    return result;
}

/// The inverse, but for a factor.
Matrix adjugate(const Matrix& m) {
    const auto at = [&](int row, int column) { return m[row % 3 * 3 + column % 3]; };
    Matrix result{};
    for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 3; ++column)
            result[3 * column + row] = at(row + 1, column + 1) * at(row + 2, column + 2) -
                                       at(row + 1, column + 2) * at(row + 2, column + 1);
    return result;
}

/// Takes the three axes to the first three corners, and (1, 1, 1) to the fourth.
Matrix fromBasis(const Quad& q) {
    Matrix m{q[0][0], q[1][0], q[2][0], q[0][1], q[1][1], q[2][1], 1, 1, 1};
    const Matrix back = adjugate(m);
    for (int cell = 0; cell < 9; ++cell) {
        const int row = cell % 3 * 3;
        m[cell] *= back[row] * q[3][0] + back[row + 1] * q[3][1] + back[row + 2];
    }
    return m;
}

} // namespace

Affine Affine::operator*(const Affine& first) const {
    const auto [x, y] = (*this)(first.x0, first.y0);
    return {xx * first.xx + xy * first.yx, xx * first.xy + xy * first.yy, x,
            yx * first.xx + yy * first.yx, yx * first.xy + yy * first.yy, y};
}

Affine Affine::inverse() const {
    const double determinant = xx * yy - xy * yx;
    const double factor = determinant == 0 ? 0 : 1 / determinant;
    const Affine linear{yy * factor, -xy * factor, 0, -yx * factor, xx * factor, 0};
    return linear * shift(-x0, -y0);
}

Homography Homography::between(const Quad& from, const Quad& to) {
    return normalised(product(fromBasis(to), adjugate(fromBasis(from))));
}

Homography Homography::operator*(const Homography& first) const {
    return normalised(product(matrixOf(*this), matrixOf(first)));
}

std::array<double, 2> Homography::operator()(double x, double y) const {
    const auto [u, v] = Affine::operator()(x, y);
    const double w = wx * x + wy * y + 1;
    return {u / w, v / w};
}

Homography Homography::inverse() const {
    return isAffine() ? Homography{Affine::inverse()} : normalised(adjugate(matrixOf(*this)));
}

} // namespace auglens::op
