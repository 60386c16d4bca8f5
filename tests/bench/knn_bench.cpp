// Exact search and validation over random vectors of 128 numbers.

#include "engine/walk/dice.hpp"
#include "tests/bench/workload.hpp"
#include "tests/support/scratch_database.hpp"

namespace forage::bench {
namespace {

using test::must;

std::vector<double> random_vector(std::uint32_t number) {
  const Dice dice = Dice(128) / number;
  std::vector<double> vector(128);
  for (std::uint32_t axis = 0; axis < vector.size(); ++axis) vector[axis] = dice.fraction(axis);
  return vector;
}

void fill_with_vectors(test::ScratchDatabase& database, std::uint32_t count) {
  std::vector<Change> rows;
  rows.reserve(count);
  for (std::uint32_t n = 0; n < count; ++n) {
    rows.emplace_back(Put{std::to_string(n), std::to_string(n % 10), random_vector(n)});
  }
  must(database.import(std::move(rows), {.as = RowKind::vectors}));
}

/// The argument is how many unknowns ask at once.
void search_of_100000(benchmark::State& state) {
  constexpr std::uint32_t stored = 100'000;
  test::ScratchDatabase database;
  fill_with_vectors(database, stored);
  Neighbors request;
  for (std::uint32_t n = 0; n < state.range(0); ++n) {
    request.unknowns.push_back({.id = std::to_string(n), .vector = random_vector(stored + n)});
  }
  must(database->neighbors(request));
  Times times;
  while (state.KeepRunning()) times.of([&] { return must(database->neighbors(request)).metric; });
  state.counters["ms"] = times.median_us() / 1000;
}
BENCHMARK(search_of_100000)->Arg(1)->Iterations(200);
BENCHMARK(search_of_100000)->Arg(1000)->Iterations(7);

/// The argument is the number of specimens.
void validation(benchmark::State& state) {
  test::ScratchDatabase database;
  fill_with_vectors(database, state.range(0));
  Times times;
  while (state.KeepRunning()) times.of([&] { return must(database->validate()).specimens; });
  state.counters["ms"] = times.median_us() / 1000;
}
BENCHMARK(validation)->Arg(2000)->Arg(20'000)->Iterations(3);

}  // namespace
}  // namespace forage::bench
