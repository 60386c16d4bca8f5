#pragma once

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

/// The same as choose(), for a table that is not in the processor's cache. The choice is seldom
/// more than a cache line from where it would be if all weights were equal, so a short table is
/// searched from there.
inline NodeId choose_nearby(std::span<const Choice> choices, std::uint32_t random) {
  if (choices.size() > 128) return choose(choices, random);
  const std::uint32_t chance = random / 2;
  std::size_t at = choose_rank(choices.size(), random);
  while (choices[at].bound <= chance) ++at;
  while (at > 0 && choices[at - 1].bound > chance) --at;
  return choices[at].id;
}

}  // namespace forage::storage
