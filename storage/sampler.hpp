#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "storage/ids.hpp"

namespace forage::storage {

/// The rank that 32 random bits choose among `count` equal ones.
constexpr std::uint32_t choose_rank(std::uint32_t count, std::uint32_t random) {
  return static_cast<std::uint32_t>(std::uint64_t{random} * count >> 32);
}

/// One column of an alias table. A weighted draw picks a column evenly and then one of its two ids,
/// so it reads a single place in memory.
struct Choice {
  static constexpr std::uint32_t all_chances = 1U << 31;

  std::uint32_t chances;  ///< Of the first id.
  std::array<NodeId, 2> ids;
};

/// The column that 32 random bits choose from a table that is not empty.
inline const Choice& column_for(std::span<const Choice> table, std::uint32_t random) {
  return table[choose_rank(table.size(), random)];
}

/// The id that they choose. The part of them that did not pick the column picks within it.
inline NodeId choose(std::span<const Choice> table, std::uint32_t random) {
  const Choice& column = column_for(table, random);
  const std::uint32_t rest = random * static_cast<std::uint32_t>(table.size());
  return column.ids[static_cast<std::size_t>(rest / 2 >= column.chances)];
}

/// Builds alias tables, reusing its memory.
class ChoiceBuilder {
 public:
  /// Begins a table that will get exactly `count` entries.
  void start(std::size_t count) {
    if (table_.size() < count) {
      table_.resize(count);
      sums_.resize(count);
    }
    size_ = 0;
  }

  /// `weight_of` is given a place in `ids`.
  void add(std::span<const NodeId> ids, auto weight_of) {
    double sum = total();
    for (std::size_t i = 0; i < ids.size(); ++i) {
      sums_[size_ + i] = sum += weight_of(i);
      table_[size_ + i] = {Choice::all_chances, {ids[i], ids[i]}};
    }
    size_ += ids.size();
  }

  /// Empty if nothing has any weight. Valid until the next start().
  [[nodiscard]] std::span<const Choice> finish();

 private:
  [[nodiscard]] double total() const { return size_ == 0 ? 0 : sums_[size_ - 1]; }

  std::vector<Choice> table_;
  std::vector<double> sums_;
  std::size_t size_ = 0;

  std::vector<std::int64_t> chances_;
  std::vector<std::uint32_t> short_;
  std::vector<std::uint32_t> full_;
};

}  // namespace forage::storage
