#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/knn/specimen.hpp"
#include "forage/specimens.hpp"

namespace forage::knn {

/// A specimen with its values as Geometry::prepare() leaves them.
struct Point {
  Slot slot = unstored;
  std::span<const double> values;
};

/// Differences below this share of a measurement are rounding, so copies are at distance 0.
inline constexpr double rounding = 1e-12;

/// How the specimens of one collection are compared.
class Geometry {
 public:
  /// Picks the form's usual metric if none is given, and fails if the metric does not suit it.
  Geometry(const Form& form, std::optional<Metric> metric);

  [[nodiscard]] const Form& form() const { return form_; }
  [[nodiscard]] std::optional<Metric> metric() const { return metric_; }

  /// Appends the specimen's values to `prepared`, with the work done that needs no second specimen.
  void prepare(const Specimen& specimen, std::vector<double>& prepared) const;

  /// Exactly symmetric.
  [[nodiscard]] double distance(Point a, Point b) const;

 private:
  Form form_;
  std::optional<Metric> metric_;
};

}  // namespace forage::knn
