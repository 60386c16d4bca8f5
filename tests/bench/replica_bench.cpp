// A follower catching up with a log, against the same batches written directly.

#include "forage/client.hpp"
#include "forage/publisher.hpp"
#include "tests/bench/workload.hpp"
#include "tests/net/nats_cluster.hpp"

namespace forage::bench {
namespace {

/// Arguments: edges in a message, and messages.
void catching_up(benchmark::State& state) {
  using test::must;
  const test::NatsCluster nats(1);
  Publisher publisher = must(Publisher::connect(nats.url("shop")));
  RandomEdges random(4);
  std::vector<Batch> batches;
  std::uint64_t last = 0;
  while (std::ssize(batches) < state.range(1)) {
    last =
        must(publisher.write(batches.emplace_back(random.batch(state.range(0))))).position.value();
  }

  Times direct;
  Times following;
  while (state.KeepRunning()) {
    const test::TemporaryDirectory first;
    Database database = must(Database::open(copy_of_large_database(first)));
    direct.of([&] {
      for (const Batch& batch : batches) must(database.write(batch));
      return batches.size();
    });

    const test::TemporaryDirectory second;
    const auto copy = copy_of_large_database(second);
    following.of([&] {
      const test::Daemon replica(copy, {"--follow", nats.url("shop")});
      return must(must(Client::connect(replica.url())).stats({.after = last})).edges;
    });
  }
  const auto edges = static_cast<double>(state.range(0) * state.range(1));
  state.counters["direct_edges_per_s"] = 1e6 * edges / direct.median_us();
  state.counters["follower_edges_per_s"] = 1e6 * edges / following.median_us();
  state.counters["ratio"] = direct.median_us() / following.median_us();
}
BENCHMARK(catching_up)->Args({1000, 300})->Args({1, 10'000})->Iterations(1);

}  // namespace
}  // namespace forage::bench
