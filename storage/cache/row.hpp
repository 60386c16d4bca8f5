#pragma once

#include <cstdint>

#include "storage/cache/block.hpp"
#include "storage/cache/tower.hpp"

namespace forage::storage {

/// A node's neighbours, which are `Id`s: one Block or a Tower of them. It is one word, and valid
/// until its GraphView lets go. A tower's blocks are there only if the view was asked for them.
template <class Id = NodeId>
class Row {
 public:
  Row() = default;
  explicit Row(Handle handle) : handle_(handle) {}

  [[nodiscard]] Handle handle() const { return handle_; }

  /// Null if the row is one block.
  [[nodiscard]] Tower* tower() const { return handle_.is_tower() ? handle_.as<Tower>() : nullptr; }

  /// The number of likes.
  [[nodiscard]] std::uint32_t degree() const {
    return handle_.is_tower() ? handle_.as<Tower>()->counts().likes : handle_.count();
  }
  [[nodiscard]] BlockCounts counts() const {
    return handle_.is_tower() ? tower()->counts() : handle_.as<Block>()->counts();
  }

  [[nodiscard]] std::uint32_t block_count() const {
    return handle_.is_tower() ? tower()->height() : 1;
  }
  [[nodiscard]] const Block* block(std::uint32_t index) const {
    return handle_.is_tower() ? handle_.as<Tower>()->block(index) : handle_.as<Block>();
  }

  void for_each_block(auto visit) const {
    for (std::uint32_t index = 0, count = block_count(); index < count; ++index) {
      visit(*block(index));
    }
  }

  /// Visits the likes in ascending order, from the one with rank `first` on.
  void for_each(auto visit, std::uint32_t first = 0) const {
    std::uint32_t index = 0;
    if (first > 0 && handle_.is_tower()) {
      index = tower()->floor_of_like(first);
      first -= tower()->floor(index).before.likes;
    }
    for (const std::uint32_t count = block_count(); index < count; ++index, first = 0) {
      const auto likes = block(index)->template likes<Id>();
      for (auto like = likes.begin() + first; like != likes.end(); ++like) visit(*like);
    }
  }

  /// Starts fetching the row's first neighbours from memory.
  void prefetch() const {
    const auto* start = reinterpret_cast<const char*>(handle_.as<Cached>());
    __builtin_prefetch(start);
    __builtin_prefetch(start + 64);
    __builtin_prefetch(start + 128);
  }

 private:
  Handle handle_;
};

}  // namespace forage::storage
