#pragma once

#include <benchmark/benchmark.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "forage/database.hpp"
#include "storage/mix.hpp"
#include "tests/bench/large_graph.hpp"
#include "tests/support/fixtures.hpp"

// What the graph benchmarks share.
namespace forage::bench {

[[nodiscard]] const LargeGraph& large_graph();

/// The large graph, imported: $FORAGE_LARGE_DB if that is set, which is made if it is missing.
/// Benchmarks that write work on a copy.
[[nodiscard]] const std::filesystem::path& large_database();

[[nodiscard]] std::filesystem::path copy_of_large_database(
    const test::TemporaryDirectory& directory);

/// 2,000 users with ten edges or more, each with ten of their items.
struct Asker {
  std::uint32_t user;
  std::vector<std::uint32_t> seeds;

  /// For the top 20 from those seeds. Only Weaver is told who asks.
  [[nodiscard]] Recommend request(Algorithm algorithm) const;
};
[[nodiscard]] const std::vector<Asker>& askers();

/// Users at random, and items by popularity.
class RandomEdges {
 public:
  explicit RandomEdges(std::uint64_t seed) : state_(mix(seed, 0)) {}

  std::uint32_t user() { return mix(++state_) % large_graph().size(); }
  std::uint32_t item() { return large_graph().draw_item(mix(++state_)); }

  Batch batch(std::size_t size) {
    Batch edges;
    while (edges.changes.size() < size) edges.add(std::to_string(user()), std::to_string(item()));
    return edges;
  }

 private:
  std::uint64_t state_;
};

/// The times of many calls. Benchmarks that compare two things alternate between them, since the
/// speed of a shared machine drifts.
class Times {
 public:
  void of(const auto& work) {
    const auto start = std::chrono::steady_clock::now();
    benchmark::DoNotOptimize(work());
    const std::chrono::duration<double, std::micro> taken =
        std::chrono::steady_clock::now() - start;
    microseconds_.push_back(taken.count());
  }

  [[nodiscard]] double percentile_us(double percent);
  [[nodiscard]] double median_us() { return percentile_us(50); }
  [[nodiscard]] double mean_us() const;

 private:
  std::vector<double> microseconds_;
};

}  // namespace forage::bench
