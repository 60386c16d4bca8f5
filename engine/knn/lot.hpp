#pragma once

#include <cstdint>
#include <string_view>

#include "storage/mix.hpp"

namespace forage::knn {

/// Chance is drawn from the seed and the specimens' ids, so that neither the order of a file, the
/// names of its labels nor the number of threads can change a result.
using Lot = std::uint64_t;

[[nodiscard]] constexpr Lot lot_of(std::string_view id, std::uint64_t seed) {
  Lot lot = seed;
  for (const char byte : id) lot = mix(lot, static_cast<unsigned char>(byte));
  return lot;
}

}  // namespace forage::knn
