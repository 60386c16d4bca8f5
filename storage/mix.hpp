#pragma once

#include <cstdint>

namespace forage {

/// The SplitMix64 step: a bijection in which every bit of `value` reaches every bit of the result.
/// Stored digests and the answers of walks depend on it, so it never changes.
constexpr std::uint64_t mix(std::uint64_t value) {
  value *= 0x9e3779b97f4a7c15;
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

/// A hash of several values, in order.
constexpr std::uint64_t mix(std::uint64_t first, std::uint64_t second, auto... rest) {
  return mix(mix(first + 1) ^ second, rest...);
}

}  // namespace forage
