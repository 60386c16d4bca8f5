#pragma once

#include <span>
#include <string>

#include "forage/specimens.hpp"

// Each plot is returned as an SVG document.
namespace forage::plot {

struct Analysis {
  std::string name{};  ///< Shown when there are several.
  Validation validation{};
};

/// Accuracy against k for both votes, with the percentile bands of balanced analyses.
[[nodiscard]] std::string accuracy_plot(std::span<const Analysis> analyses);

/// The layout's unknowns, each joined to its neighbours; `found` is in the same order.
[[nodiscard]] std::string neighbor_plot(const Layout& layout,
                                        std::span<const UnknownNeighbors> found);

}  // namespace forage::plot
