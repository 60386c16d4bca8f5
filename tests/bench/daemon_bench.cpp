// foraged on loopback, serving a copy of the large graph. Clients share the machine with it.

#include <sys/resource.h>

#include <deque>
#include <thread>

#include "engine/json/codec.hpp"
#include "forage/client.hpp"
#include "tests/bench/wire_peers.hpp"
#include "tests/bench/workload.hpp"

namespace forage::bench {
namespace {

using test::must;

/// The same warm walks, ready to be asked of the library and of a daemon.
class Served {
 public:
  Served() : daemon(copy_of_large_database(directory)) {
    for (const Asker& asker : askers()) walks.emplace_back(asker.request(Algorithm::bird));
    for (const Request& walk : walks) {
      must(library.run(walk));
      must(client.run(walk));
    }
  }

  test::TemporaryDirectory directory;
  test::Daemon daemon;
  Database library = must(Database::open(large_database(), {.access = Access::read}));
  Client client = must(Client::connect(daemon.url()));
  std::vector<Request> walks;
};

void report(benchmark::State& state, const std::string& name, Times& times) {
  state.counters[name + "_p50_us"] = times.median_us();
  state.counters[name + "_p99_us"] = times.percentile_us(99);
}

void round_trip(benchmark::State& state) {
  Served served;
  Redis redis;
  HttpCaller http(served.daemon.http_port());
  std::map<std::string, Times> times;
  while (state.KeepRunning()) {
    for (const Request& walk : served.walks) {
      times["library"].of([&] { return must(served.library.run(walk)).index(); });
    }
    for (const Request& walk : served.walks) {
      times["tcp"].of([&] { return must(served.client.run(walk)).index(); });
    }
    for (const Request& walk : served.walks) {
      const std::string body = json::write(walk);
      times["http"].of([&] { return http.call("recommend", body); });
    }
    for (int n = 0; n < 2000; ++n) times["redis"].of([&] { return redis.get(); });
  }
  for (auto& [name, of] : times) report(state, name, of);
  state.counters["added_over_redis"] =
      (times["tcp"].median_us() - times["library"].median_us()) / times["redis"].median_us();
}
BENCHMARK(round_trip)->Iterations(5);

/// A pipelining client for each core, against a thread of the library for each core.
void pipelined(benchmark::State& state) {
  Served served;
  const unsigned cores = std::thread::hardware_concurrency();
  const auto on_every_core = [&](const std::function<void()>& work) {
    std::vector<std::jthread> threads;
    while (threads.size() < cores) threads.emplace_back(work);
    return cores;
  };
  Times library;
  Times tcp;
  while (state.KeepRunning()) {
    library.of([&] {
      return on_every_core([&] {
        for (const Request& walk : served.walks) must(served.library.run(walk));
      });
    });
    tcp.of([&] {
      return on_every_core([&] {
        for (auto& answer : served.client.run_each(served.walks)) must(std::move(answer));
      });
    });
  }
  const double walks = 1e6 * cores * static_cast<double>(served.walks.size());
  state.counters["library_per_s"] = walks / library.median_us();
  state.counters["tcp_per_s"] = walks / tcp.median_us();
  state.counters["ratio"] = library.median_us() / tcp.median_us();
}
BENCHMARK(pipelined)->Iterations(10);

/// Every connection has a walk in flight at once. Any error ends the benchmark.
void a_thousand_connections(benchmark::State& state) {
  constexpr std::size_t connections = 1000;
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &files);

  Served served;
  std::deque<test::RawClient> wires;
  std::deque<HttpCaller> webs;
  std::vector<std::string> frames;
  std::vector<std::string> bodies;
  const auto [port, http_port] = std::pair(served.daemon.port(), served.daemon.http_port());
  for (const Request& walk : std::span(served.walks).first(connections)) {
    wires.emplace_back(port).greet();
    webs.emplace_back(http_port);
    frames.push_back(test::frame_of(walk));
    bodies.push_back(json::write(walk));
  }
  Times tcp;
  Times http;
  while (state.KeepRunning()) {
    tcp.of([&] {
      for (std::size_t i = 0; i < connections; ++i) wires[i].send(frames[i]);
      for (test::RawClient& wire : wires) {
        if (const auto outcome = wire.outcome(); outcome != "1 ok") fail(Code::io, "{}", outcome);
      }
      return connections;
    });
    http.of([&] {
      for (std::size_t i = 0; i < connections; ++i) webs[i].send("recommend", bodies[i]);
      for (HttpCaller& web : webs) web.receive();
      return connections;
    });
  }
  state.counters["tcp_per_s"] = 1e6 * connections / tcp.median_us();
  state.counters["http_per_s"] = 1e6 * connections / http.median_us();
}
BENCHMARK(a_thousand_connections)->Iterations(20);

}  // namespace
}  // namespace forage::bench
