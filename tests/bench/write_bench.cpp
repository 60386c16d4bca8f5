// Synced writes through the library, to a copy of the large graph.

#include <thread>

#include "tests/bench/bare_rocksdb.hpp"
#include "tests/bench/workload.hpp"
#include "tests/support/fixtures.hpp"

namespace forage::bench {
namespace {

using test::must;

Database& live() {
  static const test::TemporaryDirectory directory;
  static Database database = must(Database::open(copy_of_large_database(directory)));
  return database;
}

void time_write(Times& times, Batch batch) {
  times.of([&] { return must(live().write(std::move(batch))).applied; });
}

void read_every_row() {
  for (std::uint32_t node = 0; node < large_graph().size(); ++node) {
    must(live().show({.user = std::to_string(node), .top = 0}));
    must(live().show({.item = std::to_string(node), .top = 1'000'000}));
  }
}

/// From a cold cache, and then a warm one. One after the other, so that each pays for its own
/// compactions.
void batches_of_1000(benchmark::State& state) {
  RandomEdges random(1);
  Times bare;
  {
    const test::TemporaryDirectory directory;
    BareRocksDb rocksdb(directory.path(), large_graph());
    std::vector<BareRocksDb::Pair> edges(1000);
    for (std::int64_t i = 0; i < state.max_iterations; ++i) {
      for (auto& edge : edges) edge = {random.user(), random.item()};
      bare.of([&] {
        rocksdb.write(edges);
        return edges.size();
      });
    }
  }
  Times cold;
  for (int n = 0; n < 100; ++n) time_write(cold, random.batch(1000));
  read_every_row();
  Times ours;
  while (state.KeepRunning()) time_write(ours, random.batch(1000));
  state.counters["cold_edges_per_s"] = 1e9 / cold.mean_us();
  state.counters["edges_per_s"] = 1e9 / ours.mean_us();
  state.counters["bare_edges_per_s"] = 1e9 / bare.mean_us();
  state.counters["ratio"] = bare.mean_us() / ours.mean_us();
}
BENCHMARK(batches_of_1000)->Iterations(500);

/// Single writes to an item with a million users, and to items with a few.
void hub_and_small_node(benchmark::State& state) {
  Batch everyone;
  for (std::uint32_t user = 0; user < large_graph().size(); ++user) {
    everyone.add(std::to_string(user), "hub");
  }
  must(live().write(std::move(everyone)));

  RandomEdges random(2);
  std::map<std::string, Times> times;
  while (state.KeepRunning()) {
    const std::string small = std::to_string(large_graph().item_at(500'000 + random.user() / 2));
    for (const auto& [name, item] :
         {std::pair("hub", std::string("hub")), std::pair("small", small)}) {
      time_write(times[name + std::string("_edge_us")],
                 Batch{}.add(std::to_string(random.user()), item));
      time_write(times[name + std::string("_weight_us")], Batch{}.then(Weigh{item, 2}));
    }
  }
  for (auto& [name, of] : times) state.counters[name] = of.median_us();
  must(live().write(Batch{}.then(Forget{.item = "hub"})));
}
BENCHMARK(hub_and_small_node)->Iterations(1000);

/// 10,000 edges a second in batches of 100, each with an item weight.
void write_steadily(const std::stop_token& stop) {
  RandomEdges random(3);
  for (auto due = std::chrono::steady_clock::now(); !stop.stop_requested();) {
    const Weigh weigh{std::to_string(random.item()), 0.5 + random.user() % 4};
    must(live().write(random.batch(100).then(weigh)));
    std::this_thread::sleep_until(due += std::chrono::milliseconds{10});
  }
}

/// The argument is the algorithm.
void queries_under_writes(benchmark::State& state) {
  const auto algorithm = static_cast<Algorithm>(state.range(0));
  const auto query_for_two_seconds = [&](Times& times) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::seconds{2};
    for (std::size_t i = 0; std::chrono::steady_clock::now() < end; ++i) {
      Recommend request = askers()[i % askers().size()].request(algorithm);
      times.of([&] { return must(live().recommend(std::move(request))).items.size(); });
    }
  };
  // Warm means every row: writes change which ones a walk reaches.
  read_every_row();
  must(live().write(Batch{}.then(Weigh{"0", 2})));

  Times warming;
  Times at_rest;
  Times busy;
  while (state.KeepRunning()) {
    for (int pass = 0; pass < 2; ++pass) query_for_two_seconds(warming);
    query_for_two_seconds(at_rest);
    const std::jthread writer(write_steadily);
    for (int pass = 0; pass < 2; ++pass) query_for_two_seconds(busy);
  }
  state.SetLabel(boost::describe::enum_to_string(algorithm, ""));
  state.counters["rest_p50_us"] = at_rest.median_us();
  state.counters["rest_p99_us"] = at_rest.percentile_us(99);
  state.counters["busy_p50_us"] = busy.median_us();
  state.counters["busy_p99_us"] = busy.percentile_us(99);
  state.counters["p99_ratio"] = busy.percentile_us(99) / at_rest.percentile_us(99);
}
BENCHMARK(queries_under_writes)->DenseRange(0, 2)->Iterations(1);

}  // namespace
}  // namespace forage::bench
