#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "engine/neighborhood/spread_space.hpp"
#include "engine/recommend/node_set.hpp"
#include "engine/recommend/tally.hpp"
#include "engine/walk/walk_space.hpp"

namespace forage {

/// The memory that one query works in, kept for the next. Whoever uses a part resets it first, and
/// a part that is never used takes no memory.
struct Scratch {
  Tally<UserId> users;
  Tally<UserId> users_by_tag;
  Tally<ItemId> items;
  Tally<ItemId, double> exact_items;
  Tally<ItemId> support;
  NodeSet<UserId> marked_users;
  NodeSet<ItemId> marked_items;
  NodeSet<ItemId> allowed_items;
  WalkSpace walk;
  SpreadSpace spread;
};

/// As many Scratches as there have been queries at once.
class ScratchPool {
  struct GiveBack {
    ScratchPool* pool;
    void operator()(Scratch* scratch) const {
      scratch->walk.trim();
      const std::scoped_lock lock(pool->mutex_);
      pool->idle_.emplace_back(scratch);
    }
  };

 public:
  [[nodiscard]] std::unique_ptr<Scratch, GiveBack> borrow() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) idle_.push_back(std::make_unique<Scratch>());
    std::unique_ptr<Scratch, GiveBack> scratch(idle_.back().release(), GiveBack{this});
    idle_.pop_back();
    return scratch;
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Scratch>> idle_;
};

}  // namespace forage
