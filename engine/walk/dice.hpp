#pragma once

#include <cstdint>

#include "storage/mix.hpp"

namespace forage {

/// Random bits as a function of a seed and of what they are for. No draw depends on an earlier one,
/// so neither the order of the work nor what happens to be cached can change a walk.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : key_(mix(seed, 0)) {}

  /// Independent dice, for a step or a purpose.
  [[nodiscard]] Dice operator/(std::uint64_t purpose) const { return Dice(mix(key_, purpose)); }

  [[nodiscard]] std::uint64_t roll(std::uint32_t walker) const { return mix(key_ + walker); }

  /// From 0 up to 1.
  [[nodiscard]] double fraction(std::uint32_t walker) const {
    return static_cast<double>(roll(walker) >> 11) * 0x1p-53;
  }

 private:
  std::uint64_t key_;
};

}  // namespace forage
