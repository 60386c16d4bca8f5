#pragma once

#include <cstddef>
#include <span>

namespace forage::knn {

/// The distance left between two shapes when the second is rotated, but never reflected, onto the
/// first: the partial Procrustes distance. Each is centred, has size 1, and lists all its x, then
/// all its y, then any z.
[[nodiscard]] double distance_after_rotation(std::span<const double> first,
                                             std::span<const double> second, std::size_t axes);

}  // namespace forage::knn
