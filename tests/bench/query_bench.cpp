// Warm queries through the library, on one thread.

#include <functional>

#include "forage/files.hpp"
#include "tests/bench/plain_walk.hpp"
#include "tests/bench/workload.hpp"
#include "tests/support/scratch_database.hpp"

namespace forage::bench {
namespace {

using test::must;

Database& large() {
  static Database database = must(Database::open(large_database(), {.access = Access::read}));
  return database;
}

/// Gowalla's training split, in which every tenth place has a tag.
Database* gowalla(benchmark::State& state) {
  const auto file = test::public_data("gowalla/train.txt.gz");
  if (!std::filesystem::exists(file)) {
    state.SkipWithError("skipped: no public data");
    return nullptr;
  }
  static test::ScratchDatabase database;
  if (must(database->stats()).edges > 0) return &*database;
  must(import_file(*database, file, {}, {.format = Format::lists}));
  Batch tags;
  for (int item = 0; item < 40'000; item += 10) {
    tags.then(Tag{.item = std::to_string(item), .tags = {"tenth"}});
  }
  must(database->write(tags));
  return &*database;
}

Recommend gowalla_request(std::size_t index, Algorithm algorithm) {
  return {.user = std::to_string(index * 7919 % 29'858), .algorithm = algorithm, .top = 20};
}

void time_query(Times& times, Database& database, Recommend request) {
  times.of([&] { return must(database.recommend(std::move(request))).items.size(); });
}

/// Arguments: the algorithm, the rank, draws and depth.
void walk(benchmark::State& state) {
  static PlainWalk plain(large_graph());
  const std::size_t count = state.max_iterations;
  const auto request_of = [&](std::size_t index) {
    Recommend request = askers()[index % count].request(static_cast<Algorithm>(state.range(0)));
    request.rank = static_cast<Rank>(state.range(1));
    request.draws = state.range(2);
    request.depth = state.range(3);
    return request;
  };
  for (std::size_t i = 0; i < count; ++i) must(large().recommend(request_of(i)));

  // Long turns, or each would run in processor caches that the other has just emptied.
  constexpr std::size_t turn = 100;
  Times ours;
  Times baseline;
  for (std::size_t first = 0; state.KeepRunningBatch(turn); first += turn) {
    for (std::size_t i = first; i < first + turn; ++i) time_query(ours, large(), request_of(i));
    for (std::size_t i = first; i < first + turn; ++i) {
      const Recommend request = request_of(i);
      baseline.of([&] { return plain.recommend(askers()[i].seeds, request).size(); });
    }
  }
  const Recommend settings = request_of(0);
  state.SetLabel(std::string(boost::describe::enum_to_string(settings.algorithm, "")) + " " +
                 boost::describe::enum_to_string(settings.rank, ""));
  state.counters["us"] = ours.median_us();
  state.counters["plain_us"] = baseline.median_us();
  state.counters["ratio"] = ours.median_us() / baseline.median_us();
}
BENCHMARK(walk)->ArgsProduct({{1, 2, 3}, {0, 1, 2}, {1000}, {1}})->Iterations(2000);
BENCHMARK(walk)->ArgsProduct({{1, 2, 3}, {0, 1, 2}, {10'000}, {2}})->Iterations(200);

void report_latency(benchmark::State& state, Database& database,
                    const std::function<Recommend(std::size_t)>& request_of) {
  for (std::int64_t i = 0; i < state.max_iterations; ++i) must(database.recommend(request_of(i)));
  Times times;
  for (std::size_t i = 0; state.KeepRunning(); ++i) time_query(times, database, request_of(i));
  state.SetLabel(boost::describe::enum_to_string(request_of(0).algorithm, ""));
  state.counters["p50_us"] = times.median_us();
  state.counters["p99_us"] = times.percentile_us(99);
}

/// The argument is the algorithm, here and below. Users ask with their whole history.
void on_large_graph(benchmark::State& state) {
  report_latency(state, large(), [&](std::size_t index) {
    return Recommend{.user = std::to_string(index * 7919 % large_graph().size()),
                     .algorithm = static_cast<Algorithm>(state.range(0)),
                     .top = 20};
  });
}
BENCHMARK(on_large_graph)->Arg(0)->Arg(5)->Iterations(1000);
BENCHMARK(on_large_graph)->Arg(4)->Iterations(100);

void on_gowalla(benchmark::State& state) {
  if (Database* database = gowalla(state)) {
    report_latency(state, *database, [&](std::size_t index) {
      return gowalla_request(index, static_cast<Algorithm>(state.range(0)));
    });
  }
}
BENCHMARK(on_gowalla)->DenseRange(0, 5)->Iterations(5000);

/// Each option's time over the plain query's.
void options_on_gowalla(benchmark::State& state) {
  Database* database = gowalla(state);
  if (database == nullptr) return;
  const std::map<std::string, std::function<void(Recommend&)>> options{
      {"none", [](Recommend&) {}},
      {"explain", [](Recommend& request) { request.explain = true; }},
      {"tags", [](Recommend& request) { request.tags = {"tenth"}; }},
      {"without_tags", [](Recommend& request) { request.without_tags = {"tenth"}; }},
      {"min_support", [](Recommend& request) { request.min_support = 2; }},
      {"exclude", [](Recommend& request) { request.exclude = {"1", "2", "3", "5", "8", "13"}; }},
  };
  const auto algorithm = static_cast<Algorithm>(state.range(0));
  std::map<std::string, Times> times;
  for (std::size_t first = 0; state.KeepRunningBatch(500); first += 500) {
    for (const auto& [name, set] : options) {
      for (std::size_t i = first; i < first + 500; ++i) {
        Recommend request = gowalla_request(i, algorithm);
        set(request);
        time_query(times[name], *database, std::move(request));
      }
    }
  }
  state.SetLabel(boost::describe::enum_to_string(algorithm, ""));
  for (auto& [name, of] : times) state.counters[name] = of.median_us() / times["none"].median_us();
  state.counters.erase("none");
}
BENCHMARK(options_on_gowalla)->Arg(0)->Arg(1)->Arg(4)->Arg(5)->Iterations(2000);

}  // namespace
}  // namespace forage::bench
