#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "storage/cache/cached.hpp"

namespace forage::storage {

/// Frees what has left the cache once no query can still be using it, so that a query pays for one
/// pin and not for a reference count on every row.
class Reclaimer {
  struct Generation;

  struct Unpin {
    Reclaimer* reclaimer;
    void operator()(Generation* generation) const {
      const std::scoped_lock lock(reclaimer->mutex_);
      --generation->pins;
    }
  };

 public:
  using Garbage = std::vector<std::unique_ptr<Cached>>;

  /// While it lives, nothing retired since it was taken is freed.
  using Pin = std::unique_ptr<Generation, Unpin>;

  [[nodiscard]] Pin pin() {
    const std::scoped_lock lock(mutex_);
    ++generations_.back().pins;
    return Pin(&generations_.back(), Unpin{this});
  }

  /// Takes objects that no slot leads to any more, and frees earlier ones that no pin protects.
  void retire(Garbage garbage) {
    std::list<Generation> expired;  // Destroyed after the lock is released.
    const std::scoped_lock lock(mutex_);
    if (!garbage.empty()) {
      generations_.back().garbage = std::move(garbage);
      generations_.emplace_back();
    }
    while (generations_.size() > 1 && generations_.front().pins == 0) {
      expired.splice(expired.end(), generations_, generations_.begin());
    }
  }

 private:
  struct Generation {
    std::size_t pins = 0;
    Garbage garbage;
  };

  std::mutex mutex_;
  std::list<Generation> generations_{1};
};

}  // namespace forage::storage
