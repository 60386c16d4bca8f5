#include "engine/knn/scaling.hpp"

#include <algorithm>
#include <cmath>

#include "engine/knn/lot.hpp"
#include "engine/knn/sum.hpp"

namespace forage::knn {
namespace {

double dot(std::span<const double> a, std::span<const double> b) {
  return sum(a.size(), [&](std::size_t i) { return a[i] * b[i]; });
}

double total(std::span<const double> values) {
  return sum(values.size(), [&](std::size_t i) { return values[i]; });
}

/// Turns squared distances into inner products about the centroid.
void centre(std::span<double> table, std::size_t n) {
  std::vector<double> means(n);
  for (std::size_t i = 0; i < n; ++i)
    means[i] = total(table.subspan(i * n, n)) / static_cast<double>(n);
  const double mean = total(means) / static_cast<double>(n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      table[i * n + j] = (means[i] + means[j] - mean - table[i * n + j]) / 2;
    }
  }
}

/// The eigenvalue farthest from `-shift`, by power iteration: two are needed, and finding all of
/// them would take a hundred times as long.
Scaling::Axis dominant_axis(std::span<const double> table, std::size_t n, double shift, Lot start) {
  constexpr int most_steps = 300;
  Scaling::Axis axis{.direction = std::vector<double>(n)};
  std::vector<double> next(n);
  for (std::size_t i = 0; i < n; ++i) next[i] = static_cast<double>(mix(start, i)) * 0x1p-63 - 1;

  for (int step = 0; step < most_steps; ++step) {
    const double length = std::sqrt(dot(next, next));
    if (length == 0) break;
    const double change =
        sum(n, [&](std::size_t i) { return square(next[i] / length - axis.direction[i]); });
    if (change < 1e-22) break;
    for (std::size_t i = 0; i < n; ++i) axis.direction[i] = next[i] / length;
    for (std::size_t i = 0; i < n; ++i) {
      next[i] = dot(table.subspan(i * n, n), axis.direction) + shift * axis.direction[i];
    }
    axis.scatter = dot(next, axis.direction) - shift;
  }
  return axis;
}

}  // namespace

Scaling::Scaling(std::vector<double> squares, std::size_t count) {
  std::vector<double> table = std::move(squares);
  centre(table, count);
  for (std::size_t i = 0; i < count; ++i) from_centre_.push_back(table[i * count + i]);

  for (Lot start = 0; Axis& axis : axes_) {
    axis = dominant_axis(table, count, 0, ++start);
    // Distances that fit no Euclidean space give negative eigenvalues, which no axis can show.
    if (axis.scatter < 0) axis = dominant_axis(table, count, -axis.scatter, start);
    if (axis.scatter < 1e-12 * total(from_centre_)) axis.scatter = 0;
    for (std::size_t i = 0; i < table.size(); ++i) {
      table[i] -= axis.scatter * axis.direction[i / count] * axis.direction[i % count];
    }
  }
}

Scaling::Position Scaling::position(std::size_t point) const {
  const auto along = [&](const Axis& axis) {
    return std::sqrt(axis.scatter) * axis.direction[point];
  };
  return {along(axes_[0]), along(axes_[1])};
}

Scaling::Position Scaling::project(std::span<const double> squares) const {
  const auto along = [&](const Axis& axis) {
    if (axis.scatter == 0) return 0.0;
    return (dot(axis.direction, from_centre_) - dot(axis.direction, squares)) /
           (2 * std::sqrt(axis.scatter));
  };
  return {along(axes_[0]), along(axes_[1])};
}

double Scaling::explained() const {
  const double all = total(from_centre_);
  return all > 0 ? std::min((axes_[0].scatter + axes_[1].scatter) / all, 1.0) : 1;
}

}  // namespace forage::knn
