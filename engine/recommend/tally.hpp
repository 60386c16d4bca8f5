#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "storage/cache/zero_pages.hpp"
#include "storage/ids.hpp"

namespace forage {

/// Sums by node. It is a dense table with a list of the nodes it has touched, so that adding takes
/// neither a hash nor a branch, and clearing costs only what was used.
template <class Id, class Sum = float>
class Tally {
 public:
  /// Empties it, for nodes numbered below `capacity`.
  Tally& reset(NodeId capacity) {
    for (const Id id : ids()) sums_[number(id)] = 0;
    size_ = 0;
    if (sums_.size() < capacity) {
      ids_ = storage::ZeroPages<Id>(capacity + 1UZ);
      sums_ = storage::ZeroPages<Sum>(capacity);
    }
    return *this;
  }

  /// `amount` must be positive: a sum of zero means untouched.
  void add(Id id, Sum amount) {
    Sum& sum = sums_[number(id)];
    ids_[size_] = id;
    size_ += static_cast<std::size_t>(sum <= 0);
    sum += amount;
  }

  void prefetch(Id id) const { __builtin_prefetch(&sums_[number(id)]); }

  /// Visits each of ids() with its sum and its value in `column`, fetching both ahead of time.
  void for_each_with(const auto& column, auto visit) const {
    constexpr std::size_t ahead = 32;
    const std::span<const Id> all = ids();
    const Sum* const sums = sums_.data();
    for (std::size_t i = 0; i < all.size(); ++i) {
      const Id later = all[std::min(i + ahead, all.size() - 1)];
      column.prefetch(later);
      __builtin_prefetch(&sums[number(later)]);
      visit(all[i], sums[number(all[i])], column[all[i]]);
    }
  }

  /// In the order first touched.
  [[nodiscard]] std::span<const Id> ids() const { return {ids_.data(), size_}; }

  [[nodiscard]] Sum operator[](Id id) const { return sums_[number(id)]; }

  /// To rework the sum of one of ids(). After that, add() must wait for a reset().
  [[nodiscard]] Sum& rework(Id id) { return sums_[number(id)]; }

 private:
  storage::ZeroPages<Sum> sums_;
  storage::ZeroPages<Id> ids_;
  std::size_t size_ = 0;
};

}  // namespace forage
