#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/recommend/picks.hpp"
#include "engine/recommend/tally.hpp"
#include "forage/recommend.hpp"
#include "storage/sampler.hpp"
#include "tests/bench/large_graph.hpp"

namespace forage::bench {

/// The baseline: the same lockstep walk and ranking over plain arrays, with no cache, no text ids,
/// no filters and no way to write. Weaver is walked as Bird.
class PlainWalk {
 public:
  explicit PlainWalk(const LargeGraph& graph);

  /// Takes the walk's settings from `request`.
  [[nodiscard]] std::vector<Pick<ItemId>> recommend(std::span<const std::uint32_t> seeds,
                                                    const Recommend& request);

 private:
  /// Row n is `neighbors` from `starts[n]` up to `starts[n + 1]`.
  struct Rows {
    std::vector<std::uint32_t> starts;
    std::vector<std::uint32_t> neighbors;
  };

  void step_evenly(const Rows& rows, std::span<const std::uint32_t> from, unsigned shift,
                   std::span<std::uint32_t> to) const;
  void step_by_rating(std::span<const std::uint32_t> users, std::span<std::uint32_t> items) const;
  void count(std::span<const std::uint32_t> items, Rank rank);

  Rows items_of_;
  Rows users_of_;
  std::vector<storage::Choice> choices_;  ///< Parallel to `items_of_.neighbors`.

  std::vector<std::uint64_t> random_;
  std::vector<std::uint32_t> items_;
  std::vector<std::uint32_t> referrers_;
  Tally<ItemId> scores_;
  Tally<UserId> passes_;
  boost::unordered_flat_set<std::uint64_t> pairs_;
};

}  // namespace forage::bench
