#pragma once

#include <cstdint>
#include <vector>

#include "tests/support/fixtures.hpp"
#include "tests/support/graph_model.hpp"
#include "tests/support/random_changes.hpp"

namespace forage::test {

/// So little that an import of a step becomes SST files, while a write stays in the log.
inline constexpr std::uint64_t step_memory = 64 << 10;

/// One of an endless, seeded series of writes, imports and compactions.
class Step {
 public:
  explicit Step(std::uint64_t number) {
    RandomChanges random(number, 20, 20);
    const unsigned dice = random.below(20);
    is_import_ = dice < 3;
    if (dice != 3) changes_ = is_import_ ? random.edges(60) : random.changes(1 + random.below(8));
  }

  Result<void> take(Service& database) const {
    const auto nothing = [](const auto&) {};
    if (changes_.empty()) return database.compact().transform(nothing);
    if (!is_import_) return database.write({.changes = changes_}).transform(nothing);
    RowList rows(changes_);
    return database.import({.accumulate = true}, rows).transform(nothing);
  }

  void take(GraphModel& model) const { model.apply(changes_); }

 private:
  std::vector<Change> changes_;
  bool is_import_;
};

}  // namespace forage::test
