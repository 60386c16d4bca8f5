#include "engine/knn/procrustes.hpp"

#include <Eigen/Core>
#include <Eigen/LU>
#include <Eigen/SVD>
#include <cmath>

#include "engine/knn/sum.hpp"

// The distance also follows from the shapes' correlation alone, but that loses half the digits when
// they are close. So both cases rotate, and measure what is left.
namespace forage::knn {
namespace {

/// With landmarks as complex numbers, the best rotation is the angle of their inner product.
double squared_in_plane(const double* a, const double* b, std::size_t n) {
  const double real = sum(2 * n, [&](std::size_t i) { return a[i] * b[i]; });
  const double imaginary = sum(n, [&](std::size_t i) { return a[n + i] * b[i] - a[i] * b[n + i]; });
  const double length = std::sqrt(square(real) + square(imaginary));
  if (length < 1e-100) return 2;  // No rotation is better than another.
  const double cosine = real / length;
  const double sine = imaginary / length;
  return sum(n, [&](std::size_t i) {
    return square(a[i] - (cosine * b[i] - sine * b[n + i])) +
           square(a[n + i] - (sine * b[i] + cosine * b[n + i]));
  });
}

/// Kabsch's method.
double squared_in_space(const double* a, const double* b, std::size_t n) {
  Eigen::Matrix3d covariance;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      covariance(row, column) =
          sum(n, [&](std::size_t i) { return a[row * n + i] * b[column * n + i]; });
    }
  }
  const Eigen::JacobiSVD<Eigen::Matrix3d, Eigen::NoQRPreconditioner> svd(
      covariance, Eigen::ComputeFullU | Eigen::ComputeFullV);
  Eigen::Matrix3d u = svd.matrixU();
  if (u.determinant() * svd.matrixV().determinant() < 0) u.col(2) *= -1;
  const Eigen::Matrix3d rotation = u * svd.matrixV().transpose();

  double total = 0;
  for (int axis = 0; axis < 3; ++axis) {
    total += sum(n, [&](std::size_t i) {
      return square(a[axis * n + i] - (rotation(axis, 0) * b[i] + rotation(axis, 1) * b[n + i] +
                                       rotation(axis, 2) * b[2 * n + i]));
    });
  }
  return total;
}

}  // namespace

double distance_after_rotation(std::span<const double> first, std::span<const double> second,
                               std::size_t axes) {
  const auto squared = axes == 2 ? squared_in_plane : squared_in_space;
  return std::sqrt(squared(first.data(), second.data(), first.size() / axes));
}

}  // namespace forage::knn
