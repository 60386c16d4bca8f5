#include "tests/bench/workload.hpp"

#include <algorithm>
#include <cstdlib>

#include "storage/mix.hpp"
#include "tests/support/fixtures.hpp"

namespace forage::bench {
namespace {

class LargeGraphRows final : public RowSource {
 public:
  Result<bool> read(std::vector<Change>& rows) override {
    for (rows.clear(); rows.size() < 4096 && user_ < large_graph().size(); ++user_) {
      for (const auto& [item, rating, time] : large_graph().edges_of(user_)) {
        rows.emplace_back(Add{std::to_string(user_), std::to_string(item),
                              static_cast<double>(rating), Time{std::chrono::seconds{time}}});
      }
    }
    return !rows.empty();
  }

 private:
  std::uint32_t user_ = 0;
};

void fill(Database database) {
  if (test::must(database.stats()).edges == 0) {
    LargeGraphRows rows;
    test::must(database.import({}, rows));
  }
  if (test::must(database.stats()).friendships > 0) return;
  Batch friendships;
  for (const Asker& asker : askers()) {
    for (std::uint64_t i = 0; i < 20; ++i) {
      const std::uint64_t other = mix(asker.user, i) % large_graph().size();
      friendships.then(Befriend{std::to_string(asker.user), std::to_string(other)});
    }
  }
  test::must(database.write(std::move(friendships)));
}

}  // namespace

const LargeGraph& large_graph() {
  static const LargeGraph graph;
  return graph;
}

const std::filesystem::path& large_database() {
  static const test::TemporaryDirectory scratch;
  static const std::filesystem::path path = [] {
    const char* chosen = ::secure_getenv("FORAGE_LARGE_DB");
    std::filesystem::path directory = chosen != nullptr ? chosen : scratch / "large.db";
    fill(test::must(Database::open(directory)));
    return directory;
  }();
  return path;
}

std::filesystem::path copy_of_large_database(const test::TemporaryDirectory& directory) {
  std::filesystem::copy(large_database(), directory / "db");
  return directory / "db";
}

Recommend Asker::request(Algorithm algorithm) const {
  Recommend request{.algorithm = algorithm, .top = 20};
  if (algorithm == Algorithm::weaver) request.user = std::to_string(user);
  for (const std::uint32_t seed : seeds) request.items.emplace_back(std::to_string(seed));
  return request;
}

const std::vector<Asker>& askers() {
  static const std::vector<Asker> all = [] {
    std::vector<Asker> found;
    for (std::uint32_t user = 0; found.size() < 2000; user += 7) {
      const auto edges = large_graph().edges_of(user);
      if (edges.size() < 10) continue;
      found.push_back({.user = user});
      for (std::size_t i = 0; i < 10; ++i) found.back().seeds.push_back(edges[i].item);
    }
    return found;
  }();
  return all;
}

double Times::percentile_us(double percent) {
  std::ranges::sort(microseconds_);
  const auto last = static_cast<double>(microseconds_.size() - 1);
  return microseconds_[static_cast<std::size_t>(percent / 100 * last)];
}

double Times::mean_us() const {
  return std::ranges::fold_left(microseconds_, 0.0, std::plus{}) /
         static_cast<double>(microseconds_.size());
}

}  // namespace forage::bench
