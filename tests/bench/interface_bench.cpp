// Every operation through every interface, on graphs of several shapes and two sizes.

#include <fstream>
#include <ranges>

#include "engine/json/codec.hpp"
#include "forage/client.hpp"
#include "forage/files.hpp"
#include "storage/mix.hpp"
#include "tests/bench/wire_peers.hpp"
#include "tests/bench/workload.hpp"

namespace forage::bench {
namespace {

using test::must;

/// Gives the nth of `edges` lines of a CSV file. User "u0" and item "i0" always have edges.
struct Shape {
  const char* name;
  std::string (*line)(std::uint64_t n, std::uint64_t edges);
};

/// A number below `bound`, most often a small one.
std::uint64_t skewed(std::uint64_t n, std::uint64_t bound) {
  return n == 0 ? 0 : mix(n) % (1 + mix(n, 1) % (1 + mix(n, 2) % bound));
}

std::string edge_line(std::uint64_t user, std::uint64_t item, double weight = 1) {
  return std::format("u{},i{},{}\n", user, item, weight);
}

using Number = std::uint64_t;
constexpr std::array shapes{
    Shape{"shop", [](Number n, Number edges) { return edge_line(n / 20, skewed(n, edges / 20)); }},
    Shape{"dense ratings",
          [](Number n, Number) {
            return edge_line(n / 500, skewed(n, 2000), static_cast<double>(1 + n % 5));
          }},
    Shape{"one-edge users",
          [](Number n, Number edges) {
            return edge_line(n % 10 == 0 ? n / 100 : n, skewed(n, edges / 100));
          }},
    Shape{"long ids",
          [](Number n, Number edges) {
            const auto id = [](char kind, Number number) {
              return std::format("{}{:0>{}}", kind, number, number == 0 ? 1 : 100);
            };
            return id('u', n / 20) + ',' + id('i', skewed(n, edges / 20)) + ",1\n";
          }},
    Shape{"heavy weights",
          [](Number n, Number edges) {
            return edge_line(n / 20, skewed(n, edges / 20),
                             1e9 / static_cast<double>(1 + mix(n) % 1'000'000));
          }},
    Shape{"huge hubs",
          [](Number n, Number edges) {
            return edge_line(n / 4, n % 4 < 2 ? n % 4 : skewed(n, edges / 20));
          }},
};

/// The same request as JSON, and as a command with its flags.
struct Operation {
  std::string name;
  std::string op;
  std::string fields;
  std::string flags;
  int repeats = 200;
};

std::vector<Operation> operations() {
  std::vector<Operation> all{
      {"stats", "stats", "", ""},
      {"show", "show", R"("user":"u0")", "--user u0"},
      {"by_item", "recommend", R"("items":["i0"])", "--item i0"},
      {"walk", "walk", R"("user":"u0")", "--user u0"},
      {"add", "add", R"("user":"u1","item":"i0")", "u1 i0"},
      {"classify", "classify", R"("id":"s0")", "--id s0"},
      {"neighbors", "neighbors", R"("id":"s0")", "--id s0"},
      {"distances", "distances", R"("id":"s0")", "--id s0"},
      {"validate", "validate", "", "", 3},
      {"evaluate", "evaluate", R"("holdout":0.2,"sample":100)", "--holdout 0.2 --sample 100", 3},
      {"check", "check", "", "", 1},
      {"compact", "compact", "", "", 1},
  };
  for (const char* algorithm : {"spread", "bird", "emu", "weaver", "tanimoto", "popular"}) {
    all.push_back({algorithm, "recommend",
                   std::format(R"("user":"u0","algorithm":"{}")", algorithm),
                   std::format("--user u0 --algorithm {}", algorithm), 50});
  }
  return all;
}

std::size_t run_forage(const std::string& command, const std::filesystem::path& database,
                       const std::string& flags) {
  std::vector<std::string> words{test::program("forage"), command, database};
  for (const auto word : std::views::split(flags, ' ')) words.emplace_back(std::from_range, word);
  const std::string output = test::output_of(std::move(words));
  if (output.ends_with("exit 1") || output.ends_with("exit 2")) fail(Code::io, "{}", output);
  return output.size();
}

/// A database of one shape, and the time that each interface takes over it, in microseconds.
class Trial {
 public:
  Trial(const Shape& shape, std::uint64_t edges) {
    std::ofstream graph(directory_ / "edges.csv");
    graph << "user,item,weight\n";
    for (std::uint64_t n = 0; n < edges; ++n) graph << shape.line(n, edges);
    graph.close();
    time("import", "cli", 1, [&] { return run_forage("import", path_, directory_ / "edges.csv"); });
    time("export", "cli", 1, [&] { return run_forage("export", path_, "--csv"); });

    Batch specimens;
    for (std::uint64_t n = 0; n < edges / 500; ++n) {
      const auto axis = [&](std::uint64_t which) {
        return static_cast<double>(mix(n, which) >> 40U);
      };
      specimens.then(
          Put{std::format("s{}", n), std::to_string(n % 3), {axis(0), axis(1), axis(2)}});
    }
    must(must(Database::open(path_)).write(specimens));
  }

  void through_the_library() {
    Database database = must(Database::open(path_));
    through("library", database);
  }

  void through_the_command_line() {
    for (const Operation& each : operations_) {
      time(each.name, "cli", std::min(each.repeats, 3),
           [&] { return run_forage(each.op, path_, each.flags); });
      // What a request adds to a batch that is already running.
      const auto batch_of = [&](int requests) {
        std::string lines;
        for (int n = 0; n < requests; ++n) lines += line_of(each) + '\n';
        const auto file = directory_.file("requests", lines);
        Times times;
        times.of([&] { return run_forage("batch", path_, file); });
        return times.median_us();
      };
      const int more = each.repeats < 50 ? each.repeats : 10 * each.repeats;
      table_[each.name]["batch"] = std::max(0.0, batch_of(1 + more) - batch_of(1)) / more;
    }
  }

  void through_the_daemon() {
    const test::Daemon daemon(path_);
    Client client = must(Client::connect(daemon.url()));
    through("tcp", client);
    HttpCaller http(daemon.http_port());
    for (const Operation& each : operations_) {
      time(each.name, "http", each.repeats, [&] { return http.call(each.op, line_of(each)); });
    }
    time("import", "tcp", 1, [&] {
      return must(import_file(client, directory_ / "edges.csv", {.graph = "second"})).rows;
    });
  }

  [[nodiscard]] std::string table() const {
    constexpr std::array interfaces{"library", "batch", "tcp", "http", "cli"};
    std::string text = std::format("\n{:12}", "µs");
    for (const char* interface : interfaces) text += std::format("{:>10}", interface);
    for (const auto& [name, row] : table_) {
      text += std::format("\n{:12}", name);
      for (const char* interface : interfaces) {
        text += row.contains(interface) ? std::format("{:10.0f}", row.at(interface))
                                        : std::string(10, ' ');
      }
    }
    return text;
  }

 private:
  static std::string line_of(const Operation& each) {
    return std::format(R"({{"op":"{}"{}{}}})", each.op, each.fields.empty() ? "" : ",",
                       each.fields);
  }

  void through(const std::string& interface, Service& service) {
    for (const Operation& each : operations_) {
      const Request request = must(json::read_request(line_of(each)));
      time(each.name, interface, each.repeats, [&] { return must(service.run(request)).index(); });
    }
  }

  void time(const std::string& name, const std::string& interface, int repeats,
            const std::function<std::size_t()>& work) {
    Times times;
    for (int n = 0; n < repeats; ++n) times.of(work);
    table_[name][interface] = times.median_us();
  }

  test::TemporaryDirectory directory_;
  std::filesystem::path path_ = directory_ / "db";
  std::vector<Operation> operations_ = operations();
  std::map<std::string, std::map<std::string, double>> table_;
};

/// Arguments: the shape, and its number of edges.
void interfaces(benchmark::State& state) {
  const Shape& shape = shapes.at(state.range(0));
  while (state.KeepRunning()) {
    Trial trial(shape, state.range(1));
    trial.through_the_library();
    trial.through_the_command_line();
    trial.through_the_daemon();
    state.SetLabel(shape.name + trial.table());
  }
}
BENCHMARK(interfaces)->ArgsProduct({{0, 1, 2, 3, 4, 5}, {100'000, 1'000'000}})->Iterations(1);

}  // namespace
}  // namespace forage::bench
