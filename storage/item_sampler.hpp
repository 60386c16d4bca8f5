#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "storage/graph_view.hpp"
#include "storage/sampler.hpp"

namespace forage::storage {

/// What a user's item is drawn in proportion to.
enum class Proportion : std::uint8_t { item_weight, edge_and_item_weight };

/// Draws one item from each of many users. The tables that fold in weights are derived from rows,
/// cached beside them, and stamped so that a changed item weight outdates them without a rewrite.
/// One thread's scratch space.
class ItemSampler {
 public:
  /// items[i] is the choice of `random[i]` for `users[i]`, or none<ItemId> if there is no choice.
  /// It does not depend on what is cached.
  void draw(GraphView& graph, Proportion proportion, std::span<const UserId> users,
            std::span<const std::uint32_t> random, std::span<ItemId> items);

 private:
  struct Draws;

  void draw_evenly(const Draws& draws);
  void draw_from_cached(const Draws& draws);
  void draw_from_rows(const Draws& draws);
  std::span<const Choice> build(const Draws& draws, Row<ItemId> row);

  std::vector<Row<ItemId>> rows_;
  std::vector<Handle> tables_;
  std::vector<std::uint32_t> missed_;  ///< Indexes of the draws that found no current table.
  std::vector<UserId> missed_users_;
  ChoiceBuilder builder_;
};

}  // namespace forage::storage
