#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "storage/ids.hpp"

namespace forage::storage {

/// One entry of a table for weighted draws: it takes the chances from the previous entry's bound up
/// to its own. A table of prefix sums, unlike an alias table, is cheap enough to build for one
/// draw.
struct Choice {
  std::uint32_t bound;
  NodeId id;
};

/// The last bound of a table, so an entry's probability is exact to within 2⁻³¹.
inline constexpr std::uint32_t all_chances = 1U << 31;

/// The first of `count` places that is not `is_below`, or else the last. A binary search with no
/// branch on the data, which a processor could never predict.
inline std::size_t first_above(std::size_t count, auto is_below) {
  std::size_t first = 0;
  for (; count > 1; count -= count / 2) {
    first += count / 2 * static_cast<std::size_t>(is_below(first + count / 2 - 1));
  }
  return first;
}

/// Sums weights, for a table of choices or for a single one. It reuses its memory.
class ChoiceBuilder {
 public:
  /// Begins a table that will get exactly `count` entries.
  void start(std::size_t count) {
    if (sums_.size() < count) {
      ids_.resize(count);
      sums_.resize(count);
    }
    size_ = 0;
  }

  /// `weight_of` is given a place in `ids`.
  void add(std::span<const NodeId> ids, auto weight_of) {
    double sum = total();
    double* const sums = sums_.data() + size_;
    for (std::size_t i = 0; i < ids.size(); ++i) sums[i] = sum += weight_of(i);
    std::ranges::copy(ids, ids_.data() + size_);
    size_ += ids.size();
  }

  /// Empty if nothing has any weight. Valid until the next start().
  [[nodiscard]] std::span<const Choice> finish() {
    if (total() <= 0) return {};
    choices_.resize(size_);
    for (std::size_t i = 0; i < size_; ++i) choices_[i] = {bound(i), ids_[i]};
    return choices_;
  }

  /// What choose() would give from the finished table, or none<NodeId> if that would be empty.
  [[nodiscard]] NodeId choose_once(std::uint32_t random) const {
    if (total() <= 0) return none<NodeId>;
    // Division is slow, so a product finds the place, and the bounds only confirm it.
    const std::uint32_t chance = random / 2;
    const double point = chance * (total() / all_chances);
    std::size_t at = first_above(size_, [&](std::size_t i) { return sums_[i] <= point; });
    while (bound(at) <= chance) ++at;
    while (at > 0 && bound(at - 1) > chance) --at;
    return ids_[at];
  }

 private:
  [[nodiscard]] double total() const { return size_ == 0 ? 0 : sums_[size_ - 1]; }
  [[nodiscard]] std::uint32_t bound(std::size_t index) const {
    return static_cast<std::uint32_t>(sums_[index] / total() * all_chances);
  }

  std::vector<NodeId> ids_;
  std::vector<double> sums_;
  std::vector<Choice> choices_;
  std::size_t size_ = 0;
};

/// The id that 32 random bits choose from a table that is not empty.
inline NodeId choose(std::span<const Choice> choices, std::uint32_t random) {
  const auto is_below = [&](std::size_t i) { return choices[i].bound <= random / 2; };
  return choices[first_above(choices.size(), is_below)].id;
}

/// The rank that 32 random bits choose among `count` equal ones.
constexpr std::uint32_t choose_rank(std::uint32_t count, std::uint32_t random) {
  return static_cast<std::uint32_t>(std::uint64_t{random} * count >> 32);
}

/// A choice is seldom far from where it would be if all weights were equal. These entries lie
/// around that place, and span at most two cache lines.
inline std::span<const Choice> likely_choices(std::span<const Choice> choices,
                                              std::uint32_t random) {
  constexpr std::uint32_t window = 8;
  const auto size = static_cast<std::uint32_t>(choices.size());
  const std::uint32_t count = std::min(size, window);
  const std::uint32_t first = std::max(choose_rank(size, random), window / 2) - window / 2;
  return choices.subspan(std::min(first, size - count), count);
}

inline void prefetch_choice(std::span<const Choice> choices, std::uint32_t random) {
  const auto likely = likely_choices(choices, random);
  __builtin_prefetch(likely.data());
  __builtin_prefetch(&likely.back());
}

/// The same as choose(), for a table that is not in the processor's cache beyond prefetch_choice().
inline NodeId choose_nearby(std::span<const Choice> choices, std::uint32_t random) {
  const auto likely = likely_choices(choices, random);
  const std::uint32_t chance = random / 2;
  const std::size_t last = likely.size() - 1;
  std::size_t at = 0;
#pragma GCC unroll 3
  for (std::size_t step = 4; step > 0; step /= 2) {
    at += step * static_cast<std::size_t>(likely[std::min(at + step - 1, last)].bound <= chance);
  }
  const int may_be_earlier =
      static_cast<int>(at == 0) & static_cast<int>(likely.data() != choices.data());
  if ((may_be_earlier | static_cast<int>(likely[last].bound <= chance)) != 0) [[unlikely]] {
    return choose(choices, random);
  }
  return likely[at].id;
}

}  // namespace forage::storage
