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

/// Builds tables of choices, reusing its memory.
class ChoiceBuilder {
 public:
  /// Begins a table that will get exactly `count` entries.
  void start(std::size_t count) {
    choices_.resize(count);
    sums_.resize(count);
    size_ = 0;
    total_ = 0;
  }

  void add(NodeId id, double weight) {
    choices_[size_].id = id;
    sums_[size_++] = total_ += weight;
  }

  /// Empty if nothing has any weight. Valid until the next start().
  [[nodiscard]] std::span<const Choice> finish() {
    if (total_ <= 0) return {};
    for (std::size_t i = 0; i < size_; ++i) {
      choices_[i].bound = static_cast<std::uint32_t>(sums_[i] / total_ * all_chances);
    }
    return choices_;
  }

 private:
  std::vector<Choice> choices_;
  std::vector<double> sums_;
  std::size_t size_ = 0;
  double total_ = 0;
};

/// The id that 32 random bits choose from a table that is not empty.
inline NodeId choose(std::span<const Choice> choices, std::uint32_t random) {
  // A binary search with no branch on the data, which a processor could never predict.
  const std::uint32_t chance = random / 2;
  const Choice* first = choices.data();
  for (std::size_t count = choices.size(); count > 1; count -= count / 2) {
    first += count / 2 * static_cast<std::size_t>(first[count / 2 - 1].bound <= chance);
  }
  return first->id;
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
