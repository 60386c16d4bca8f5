#include "net/lane.hpp"

#include <algorithm>

#include "engine/overloaded.hpp"

namespace forage::net {
namespace {

constexpr std::uint64_t quick_moves = 200'000;
constexpr std::uint64_t quick_results = 10'000;

Lane query_if(bool quick) { return quick ? Lane::query : Lane::slow; }

Lane lane_of_query(const Recommend& query) {
  return query_if(query.draws <= quick_moves / std::max<std::uint64_t>(query.depth, 1) &&
                  std::max({query.top, query.top_users, query.k}) <= quick_results);
}

}  // namespace

Lane lane_of(const Request& request) {
  const Overloaded lanes{
      [](const Batch&) { return Lane::write; },
      [](const Recommend& query) { return lane_of_query(query); },
      [](const Walk& query) { return lane_of_query(query); },
      [](const Show& show) { return query_if(show.top <= quick_results); },
      [](const Stats&) { return Lane::query; },
      [](const Neighbors& query) { return query_if(query.unknowns.empty() && !query.layout); },
      [](const Classify& query) {
        return query_if(query.unknowns.empty() && !query.layout && query.balanced == 0);
      },
      [](const auto&) { return Lane::slow; },
  };
  return std::visit(lanes, request);
}

}  // namespace forage::net
