#pragma once

#include <cstddef>
#include <span>

#include "engine/knn/screen.hpp"

// The loops of a Screen, compiled for several instruction sets and picked at run time.
namespace forage::knn::kernel {

/// Two SIMD registers of floats; at most 32.
[[nodiscard]] std::size_t panel_rows();

/// Writes `(vector - centre) * scale` to `shifted`, and returns its squared or Manhattan length.
double shift(const double* vector, std::span<const double> centre, double scale, bool manhattan,
             float* shifted);

/// Scores a panel against every probe, fills `probes.hits`, and returns how many there are.
std::size_t sift(const float* panel, std::size_t width, bool manhattan, Screen::Probes& probes);

}  // namespace forage::knn::kernel
