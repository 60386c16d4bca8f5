#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "forage/recommend.hpp"

namespace forage::test {

/// Seeded changes and queries over a small graph in which a few nodes are hubs.
class RandomChanges {
 public:
  explicit RandomChanges(std::uint64_t seed, unsigned users = 400, unsigned items = 400)
      : bits_(seed), users_(users), items_(items) {}

  /// From 0 up to `bound`.
  unsigned below(unsigned bound) { return bits_() % bound; }

  std::string user() { return "u" + std::to_string(skewed(users_)); }
  std::string item() { return "i" + std::to_string(skewed(items_)); }
  Time time() { return Time{std::chrono::seconds{1000 + below(1000)}}; }

  /// Dated, and now and then a dislike.
  Add edge();
  std::vector<Change> edges(unsigned count);
  /// Anything for a graph but Expire.
  Change change();
  std::vector<Change> changes(unsigned count);
  /// By any algorithm.
  Recommend query();

 private:
  unsigned skewed(unsigned count) { return below(3) == 0 ? below(2) : below(count); }
  std::vector<std::string> tags();

  std::mt19937_64 bits_;
  unsigned users_;
  unsigned items_;
};

}  // namespace forage::test
