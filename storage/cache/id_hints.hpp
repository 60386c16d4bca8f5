#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "storage/cache/zero_pages.hpp"
#include "storage/ids.hpp"

namespace forage::storage {

/// Guesses a node's number from its text. The caller checks a guess against the node's cached name,
/// so a hint may be stale or wrong, and nothing ever has to invalidate or lock one.
class IdHints {
 public:
  explicit IdHints(std::size_t entries) : entries_(std::bit_floor(std::max(entries, ways))) {}

  [[nodiscard]] static std::uint64_t hash(Kind kind, std::string_view text) {
    return std::hash<std::string_view>{}(text) ^ std::uint64_t{std::to_underlying(kind)} << 62;
  }

  void prefetch(std::uint64_t hash) const { __builtin_prefetch(bucket(hash).data()); }

  [[nodiscard]] NodeId guess(std::uint64_t hash) const {
    for (std::uint64_t& place : bucket(hash)) {
      const std::uint64_t entry = std::atomic_ref(place).load(std::memory_order_relaxed);
      if (tag(entry) == tag(hash)) return static_cast<NodeId>(entry);
    }
    return none<NodeId>;
  }

  void remember(std::uint64_t hash, NodeId node) {
    const auto places = bucket(hash);
    auto place = std::ranges::find_if(places, [&](std::uint64_t& candidate) {
      const std::uint64_t entry = std::atomic_ref(candidate).load(std::memory_order_relaxed);
      return entry == 0 || tag(entry) == tag(hash);
    });
    if (place == places.end()) place = places.begin() + static_cast<int>(tag(hash) % ways);
    std::atomic_ref(*place).store(tag(hash) << 32 | node, std::memory_order_relaxed);
  }

 private:
  static constexpr std::size_t ways = 8;  // One cache line.

  static std::uint64_t tag(std::uint64_t bits) { return bits >> 32; }

  [[nodiscard]] std::span<std::uint64_t, ways> bucket(std::uint64_t hash) const {
    return std::span<std::uint64_t, ways>(&entries_[hash * ways & (entries_.size() - 1)], ways);
  }

  ZeroPages<std::uint64_t> entries_;  ///< The top half of the hash, and the node.
};

}  // namespace forage::storage
