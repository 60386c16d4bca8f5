#pragma once

#include <cstdint>
#include <vector>

namespace forage::bench {

/// A seeded graph shaped like a shop's: lognormal user degrees, and items drawn by Zipf's law with
/// exponent 0.9. At scale 1 it is the large graph: 1M users, 1M items and 20M edges, each with a
/// rating and a time. Ids are numbers, in no relation to degree.
class LargeGraph {
 public:
  struct Edge {
    std::uint32_t item;
    std::uint32_t rating;
    std::int64_t time;
  };

  explicit LargeGraph(double scale = 1);

  /// Of users, and of items.
  [[nodiscard]] std::uint32_t size() const { return popularity_.size(); }

  /// A user's edges, to distinct items; the same each time.
  [[nodiscard]] std::vector<Edge> edges_of(std::uint32_t user) const;

  /// An item, by popularity.
  [[nodiscard]] std::uint32_t draw_item(std::uint64_t random) const;

  /// The item with this rank in popularity, from 0.
  [[nodiscard]] std::uint32_t item_at(std::uint64_t rank) const;

 private:
  std::vector<double> popularity_;  ///< Running sums, by rank.
};

}  // namespace forage::bench
