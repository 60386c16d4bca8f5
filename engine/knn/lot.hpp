#pragma once

#include <cstdint>
#include <string_view>

namespace forage::knn {

/// Chance is drawn from the seed and the specimens' ids, so that neither the order of a file, the
/// names of its labels nor the number of threads can change a result.
using Lot = std::uint64_t;

/// SplitMix64's output for the `step`th state after `lot`.
[[nodiscard]] constexpr Lot mix(Lot lot, std::uint64_t step) {
  lot += (step + 1) * 0x9e3779b97f4a7c15;
  lot = (lot ^ (lot >> 30U)) * 0xbf58476d1ce4e5b9;
  lot = (lot ^ (lot >> 27U)) * 0x94d049bb133111eb;
  return lot ^ (lot >> 31U);
}

[[nodiscard]] constexpr Lot lot_of(std::string_view id, std::uint64_t seed) {
  Lot lot = mix(seed, 0);
  for (const char byte : id) lot = mix(lot, static_cast<unsigned char>(byte));
  return lot;
}

}  // namespace forage::knn
