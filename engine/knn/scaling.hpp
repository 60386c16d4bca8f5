#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace forage::knn {

/// Classical scaling (principal coordinates): the plane that best shows a table of distances.
class Scaling {
 public:
  /// `squares` is the table of squared distances among `count` points, row by row.
  Scaling(std::vector<double> squares, std::size_t count);

  using Position = std::array<double, 2>;

  [[nodiscard]] Position position(std::size_t point) const;

  /// Of a further point, from its squared distances to the others (Gower 1968).
  [[nodiscard]] Position project(std::span<const double> squares) const;

  /// The share of the points' scatter that lies in the plane.
  [[nodiscard]] double explained() const;

  struct Axis {
    double scatter = 0;             ///< An eigenvalue.
    std::vector<double> direction;  ///< Its unit eigenvector.
  };

 private:
  std::vector<double> from_centre_;  ///< Squared distances.
  std::array<Axis, 2> axes_;
};

}  // namespace forage::knn
