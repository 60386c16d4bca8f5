#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/recommend/picks.hpp"

namespace forage {

/// How much each seed did for each item of an answer.
class Credits {
 public:
  explicit Credits(std::span<const Pick<ItemId>> items);

  /// `item` is one of the answer's.
  void add(ItemId item, ItemId seed, float amount) {
    amounts_[std::uint64_t{number(item)} << 32 | number(seed)] += amount;
  }

  /// For each item, the few seeds that did most, strongest first.
  [[nodiscard]] std::vector<std::vector<ItemId>> strongest() const;

 private:
  std::span<const Pick<ItemId>> items_;
  boost::unordered_flat_map<std::uint64_t, float> amounts_;
};

}  // namespace forage
