#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/engine.hpp"
#include "engine/recommend/query.hpp"
#include "forage/evaluate.hpp"

namespace forage {

/// A user to test, and for a test file, the items to find.
struct Examinee {
  UserId user = none<UserId>;
  std::vector<ItemId> wanted{};  ///< Ascending.
  std::size_t wanted_count = 0;  ///< Those that the graph lacks too.
};

struct Marks {
  Evaluation evaluation;
  double query_ms = 0;
};

/// Asks for recommendations on users' behalf and marks them. It only reads: an edge is held out by
/// leaving it out of the query, and out of its item's degree.
class Exam {
 public:
  /// Validates `request`, which must outlive the exam.
  Exam(Engine& engine, const Evaluate& request);

  /// Everyone whom the request tests, in an order shuffled by its seed.
  [[nodiscard]] std::vector<Examinee> examinees() const;

  /// On every thread; the marks do not depend on how many. `spread_constants` override the graph's.
  [[nodiscard]] Marks run(std::span<const Examinee> examinees,
                          std::span<const double> spread_constants = {}) const;

 private:
  class Desk;

  [[nodiscard]] std::vector<Examinee> from_test_cases() const;
  [[nodiscard]] std::vector<Examinee> from_graph() const;

  Engine& engine_;
  const Evaluate& request_;
  storage::Graph graph_;
};

}  // namespace forage
