#pragma once

#include <array>
#include <cstddef>

namespace forage::knn {

/// The sum of `term(i)` for i below `count`. Its four running sums vectorise, and their order is
/// fixed, so a distance is the same to the last bit on every processor.
[[nodiscard]] inline double sum(std::size_t count, auto term) {
  std::array<double, 4> lanes{};
  std::size_t i = 0;
  for (; i + lanes.size() <= count; i += lanes.size()) {
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) lanes[lane] += term(i + lane);
  }
  double total = (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
  for (; i < count; ++i) total += term(i);
  return total;
}

[[nodiscard]] constexpr double square(double value) { return value * value; }

}  // namespace forage::knn
