#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "forage/specimens.hpp"

namespace forage::knn {

/// A page of vectors in single precision, which rules most of them out of a search at SIMD speed.
/// It allows for its own rounding, so it never rules out a vector within reach, and search measures
/// the rest exactly. Vectors are taken relative to the page's centre: the screen stays as sharp far
/// from the origin as near it.
class Screen {
 public:
  /// `values` holds prepared vectors of `width` numbers, one after another.
  Screen(std::span<const double> values, std::size_t width, Metric metric);

  /// Vectors are screened in panels of this many.
  [[nodiscard]] static std::size_t panel_rows();
  [[nodiscard]] std::size_t bytes() const;

  /// Bit i of `rows` is set if row i of the panel may be within the query's reach.
  struct Hit {
    std::uint32_t query;
    std::uint32_t rows;
  };

  /// Queries as a screen sees them. One thread reuses it from page to page.
  struct Probes {
    std::vector<float> values;
    std::vector<double> norms;
    std::vector<float> least_scores;
    std::vector<Hit> hits;
  };

  /// Moves the queries into this screen's frame. Each then needs set_reach().
  void aim(std::span<const std::span<const double>> queries, Probes& probes) const;

  /// Vectors farther than `distance` from the query are of no more interest.
  void set_reach(Probes& probes, std::size_t query, double distance) const;

  /// Valid until the next call. The last panel may report rows past the end of the page.
  std::span<const Hit> sift(std::size_t panel, Probes& probes) const;

 private:
  Metric metric_;
  std::vector<double> centre_;
  double scale_ = 1;  ///< A power of two that brings the largest coordinate near 1.
  double slack_;      ///< Bounds the rounding of a score, as a share of the two norms.
  /// For each panel: the rows' starting scores, then their coordinates, a dimension at a time.
  std::vector<float> panels_;
};

}  // namespace forage::knn
