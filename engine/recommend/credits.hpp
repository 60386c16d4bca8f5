#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/recommend/picks.hpp"
#include "engine/recommend/tally.hpp"

namespace forage {

/// How much each seed did for each item of an answer. It is told of paths, such as a voter or a
/// walker: first the seeds that a path comes from, and then the items that it leads to.
class Credits {
 public:
  explicit Credits(std::span<const Pick<ItemId>> items);

  void begin_path() { path_ = shares_.size(); }
  /// `amount` must be positive.
  void from(ItemId seed, float amount) { shares_.push_back({seed, amount}); }
  /// `item` is one of the answer's.
  void to(ItemId item) {
    std::uint32_t& latest = latest_arrivals_[item];
    arrivals_.push_back({path_, static_cast<std::uint32_t>(shares_.size()), latest});
    latest = arrivals_.size() - 1;
  }

  /// For each item. `sums` is space to work in, for items numbered below `capacity`.
  [[nodiscard]] std::vector<Reasons> strongest(Tally<ItemId>& sums, NodeId capacity);

 private:
  struct Share {
    ItemId seed;
    float amount;
  };
  /// A path's shares, in a list for each item that ends at arrival 0.
  struct Arrival {
    std::uint32_t first_share;
    std::uint32_t end_share;
    std::uint32_t earlier;
  };

  std::span<const Pick<ItemId>> items_;
  std::vector<Share> shares_;
  std::uint32_t path_ = 0;
  std::vector<Arrival> arrivals_;
  boost::unordered_flat_map<ItemId, std::uint32_t> latest_arrivals_;
};

}  // namespace forage
