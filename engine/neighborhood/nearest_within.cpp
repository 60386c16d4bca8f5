#include "engine/neighborhood/nearest_within.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace forage {
namespace {

constexpr auto is_nearer = [](const Reached& a, const Reached& b) {
  return a.nearness > b.nearness || (a.nearness == b.nearness && a.user < b.user);
};

/// Zero for someone who is passed over.
std::uint32_t cost(const Reached& neighbor) {
  return neighbor.degree <= voter_budget - voter_cost ? neighbor.degree + voter_cost : 0;
}

// The bits of positive floats are ordered as the floats are, so the top ones sort them into bands.
constexpr std::size_t band_count = 2048;
std::uint32_t band(const Reached& neighbor) {
  return std::bit_cast<std::uint32_t>(neighbor.nearness) >> 20;
}

}  // namespace

// Sorting everyone would take longer than the rest of the query. Only the band in which the budget
// runs out needs an order.
void nearest_within_budget(std::span<const Reached> reached, std::vector<Reached>& nearest) {
  std::array<std::uint32_t, band_count> costs{};
  std::uint32_t last_band = 0;
  for (const Reached& neighbor : reached) {
    costs[band(neighbor)] += cost(neighbor);
    last_band = std::max(last_band, band(neighbor));
  }
  std::int64_t left = voter_budget;
  for (; last_band > 0 && std::cmp_less(costs[last_band], left); --last_band)
    left -= costs[last_band];

  nearest.resize(reached.size());
  auto end = nearest.begin();
  for (const Reached& neighbor : reached) {
    *end = neighbor;
    end += static_cast<int>(band(neighbor) >= last_band) & static_cast<int>(cost(neighbor) > 0);
  }
  const auto undecided = std::partition(
      nearest.begin(), end, [&](const Reached& neighbor) { return band(neighbor) > last_band; });
  const auto most = undecided + std::min(end - undecided, left / voter_cost + 1);
  std::nth_element(undecided, most, end, is_nearer);
  std::sort(undecided, most, is_nearer);
  for (end = undecided; end != most && left > 0; ++end) left -= cost(*end);
  nearest.erase(end, nearest.end());

  if (nearest.empty() && !reached.empty()) nearest = {std::ranges::min(reached, is_nearer)};
}

}  // namespace forage
