#include "tests/bench/large_graph.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/walk/dice.hpp"

namespace forage::bench {

LargeGraph::LargeGraph(double scale) : popularity_(static_cast<std::size_t>(scale * 1e6)) {
  double rank = 0;
  double sum = 0;
  for (double& share : popularity_) share = sum += std::pow(++rank, -0.9);
}

std::vector<LargeGraph::Edge> LargeGraph::edges_of(std::uint32_t user) const {
  // Box–Muller, then a lognormal with σ = 1 and a mean of 20.
  const Dice dice = Dice(2027) / user;
  const double normal = std::sqrt(-2 * std::log1p(-dice.fraction(0))) *
                        std::cos(2 * std::numbers::pi * dice.fraction(1));
  const auto degree =
      std::clamp<std::size_t>(std::llround(20 * std::exp(normal - 0.5)), 1, size() / 4);

  constexpr std::int64_t first_time = 1'700'000'000;
  constexpr std::uint64_t year = 365ULL * 86'400;
  std::vector<Edge> edges;
  for (std::uint32_t roll = 2; edges.size() < degree; ++roll) {
    const std::uint64_t bits = dice.roll(roll);
    const std::uint32_t item = draw_item(bits);
    if (std::ranges::contains(edges, item, &Edge::item)) continue;
    edges.push_back({.item = item,
                     .rating = static_cast<std::uint32_t>(1 + bits % 5),
                     .time = first_time + static_cast<std::int64_t>(mix(bits) % year)});
  }
  return edges;
}

std::uint32_t LargeGraph::draw_item(std::uint64_t random) const {
  const double point = static_cast<double>(random >> 11) * 0x1p-53 * popularity_.back();
  return item_at(std::ranges::lower_bound(popularity_, point) - popularity_.begin());
}

std::uint32_t LargeGraph::item_at(std::uint64_t rank) const {
  constexpr std::uint64_t prime = 2'654'435'761;  // So this is a permutation.
  return (rank + 1) * prime % size();
}

}  // namespace forage::bench
