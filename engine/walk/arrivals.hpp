#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "storage/ids.hpp"

namespace forage {

/// The distinct nodes that a walk's moves arrive at, each with a place numbered from 0. They are so
/// few that a hash table of them stays in the processor's cache, where a Tally would not.
template <class Id>
class Arrivals {
 public:
  /// `capacity` bounds the nodes' numbers.
  void count(std::span<const Id> moves, NodeId capacity) {
    const std::size_t most = std::min<std::size_t>(moves.size(), capacity);
    slots_.assign(std::bit_ceil(3 * most + 2), Slot{});
    places_.resize(moves.size());

    const std::size_t mask = slots_.size() - 1;
    const int shift = std::countl_zero(mask);
    const auto home = [shift](NodeId key) { return key * 0x9e3779b97f4a7c15 >> shift; };
    std::uint32_t distinct = 0;
    for (std::size_t move = 0; move < moves.size(); ++move) {
      constexpr std::size_t ahead = 16;
      if (move + ahead < moves.size())
        __builtin_prefetch(&slots_[home(number(moves[move + ahead]) + 1)]);
      const NodeId key = number(moves[move]) + 1;
      std::size_t at = home(key);
      // Whether a node is new cannot be predicted, so only a collision takes a branch.
      while (std::min(slots_[at].key, slots_[at].key ^ key) != 0) at = (at + 1) & mask;
      const auto is_new = static_cast<std::uint32_t>(slots_[at].key == 0);
      places_[move] = slots_[at].place + is_new * distinct;
      slots_[at] = {key, places_[move]};
      distinct += is_new;
    }

    // Apart, since a store to a place that was only just read would hold up the next move's read.
    ids_.resize(distinct);
    counts_.assign(distinct, 0);
    for (std::size_t move = 0; move < moves.size(); ++move) {
      ids_[places_[move]] = moves[move];
      ++counts_[places_[move]];
    }
  }

  /// By place: the node, and how many moves arrive there.
  [[nodiscard]] std::span<const Id> ids() const { return ids_; }
  [[nodiscard]] std::span<const std::uint32_t> counts() const { return counts_; }
  /// By move.
  [[nodiscard]] std::span<const std::uint32_t> places() const { return places_; }

 private:
  struct Slot {
    NodeId key = 0;  ///< One more than a node's number.
    std::uint32_t place = 0;
  };

  std::vector<Slot> slots_;
  std::vector<Id> ids_;
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint32_t> places_;
};

}  // namespace forage
