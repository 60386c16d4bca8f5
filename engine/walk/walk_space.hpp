#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <vector>

#include "engine/walk/arrivals.hpp"
#include "storage/item_sampler.hpp"

namespace forage {

/// The part of a Scratch that walks use.
struct WalkSpace {
  // An entry for each walker's start, and then for each move.
  std::vector<std::uint32_t> walkers;
  std::vector<ItemId> items;
  std::vector<UserId> referrers;

  // An entry for each walker of a troop.
  std::vector<storage::Row<UserId>> rows;
  std::vector<std::uint32_t> user_random;
  std::vector<std::uint32_t> item_random;

  std::vector<double> seed_sums;
  storage::ItemSampler item_sampler;

  // For ranking.
  Arrivals<ItemId> at_items;
  Arrivals<UserId> at_referrers;
  std::vector<std::uint32_t> support;  ///< By place in `at_items`, like `trust`.
  std::vector<std::uint64_t> trust;
  std::vector<std::uint32_t> shortlist;
  boost::unordered_flat_set<std::uint64_t> pairs;

  /// Gives back the memory of an unusually long walk.
  void trim() {
    if (items.size() > 200'000) *this = {};
  }
};

}  // namespace forage
