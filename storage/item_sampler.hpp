#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "storage/graph_view.hpp"
#include "storage/sampler.hpp"

namespace forage::storage {

/// What a user's item is drawn in proportion to.
enum class Proportion : std::uint8_t { item_weight, edge_and_item_weight };

/// Draws one item from each of many users. One thread's scratch space.
///
/// It draws as if items had no weights, and keeps a draw with a chance of the item's weight over
/// the greatest. That needs no table that a changed item weight could outdate. Where few draws are
/// kept, as when weights span orders of magnitude, the rest come from tables that fold the weights
/// in: derived from rows, cached beside them, and stamped so that a change outdates them.
class ItemSampler {
 public:
  /// items[i] is the choice of `random[i]` for `users[i]`, or none<ItemId> if there is no choice.
  /// It does not depend on what is cached.
  void draw(GraphView& graph, Proportion proportion, std::span<const UserId> users,
            std::span<const std::uint32_t> random, std::span<ItemId> items);

 private:
  struct Draws;

  /// Settles some draws, and leaves the others in `pending_`.
  void draw_by_rejection(const Draws& draws);
  /// The draws in `pending_`, with fresh random bits for this round, into `drawn_`.
  [[nodiscard]] Draws pending(const Draws& draws, std::uint64_t round, bool by_item);
  void draw_directly(const Draws& draws);
  void draw_evenly(const Draws& draws);
  void draw_from_cached(const Draws& draws);
  void draw_from_rows(const Draws& draws);
  std::span<const Choice> build(const Draws& draws, Row<ItemId> row);

  std::vector<std::uint32_t> pending_;  ///< Indexes of draws; the next three are parallel to it.
  std::vector<UserId> pending_users_;
  std::vector<std::uint32_t> pending_random_;
  std::vector<ItemId> drawn_;

  std::vector<Row<ItemId>> rows_;
  std::vector<Handle> tables_;
  std::vector<std::uint32_t> missed_;  ///< Indexes of the draws that found no current table.
  std::vector<UserId> missed_users_;
  ChoiceBuilder builder_;
};

}  // namespace forage::storage
