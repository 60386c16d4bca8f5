#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "engine/recommend/query.hpp"
#include "engine/recommend/scratch.hpp"
#include "engine/walk/circle.hpp"
#include "engine/walk/dice.hpp"

namespace forage {

/// The moves of a walk, step by step, in the Scratch that it was made with.
struct Trail {
  std::span<const ItemId> items;
  std::span<const UserId> referrers;
  std::span<const std::uint32_t> walkers;
  std::span<const ItemId> starts;  ///< By walker. Empty if no seed has any weight.
};

/// Bird, Emu and Weaver, which differ only in how a move is drawn.
///
/// Walkers advance a troop at a time, in lockstep. Each stage of a move is one tight loop over the
/// troop, so its reads from memory overlap, and its misses go to the disk together.
class Walker {
 public:
  Walker(GraphView& graph, const Query& query, Scratch& scratch);

  [[nodiscard]] Trail walk();

 private:
  /// Walkers that stand on `from`, and the places for their next move.
  struct Troop {
    std::span<const std::uint32_t> walkers;
    std::span<const ItemId> from;
    std::span<UserId> referrers;
    std::span<ItemId> to;
  };

  [[nodiscard]] bool start();
  /// Moves `count` walkers on from entry `first`, into the entries from `end`; returns how many
  /// went.
  std::size_t move(std::size_t first, std::size_t count, std::size_t end, Dice dice);
  void choose_referrers(const Troop& troop, Dice dice);
  void choose_again(const Troop& troop, std::vector<std::uint32_t> unsettled, Dice dice);
  [[nodiscard]] bool is_stranger(UserId user) const {
    if (user == none<UserId>) return false;  // A write has just emptied the row.
    return circle_ ? !circle_->contains(user) : user != query_.asker;
  }

  GraphView& graph_;
  const Query& query_;
  WalkSpace& space_;
  Dice dice_;
  std::optional<Circle> circle_;
};

}  // namespace forage
