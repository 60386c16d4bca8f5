#pragma once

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

  /// Adds 1 for each.
  Tally& count(std::span<const Id> arrivals) {
    constexpr std::size_t ahead = 48;
    // In locals, which the compiler need not read again after every store.
    Sum* const sums = sums_.data();
    Id* next = ids_.data() + size_;
    for (std::size_t i = 0; i < arrivals.size(); ++i) {
      if (i + ahead < arrivals.size()) __builtin_prefetch(&sums[number(arrivals[i + ahead])]);
      const Id id = *next = arrivals[i];
      next += static_cast<std::size_t>(sums[number(id)]++ <= 0);
    }
    size_ = next - ids_.data();
    return *this;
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
