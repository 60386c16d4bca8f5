#include "engine/recommend/recommend.hpp"

#include <ranges>

#include "engine/recommend/algorithms.hpp"
#include "engine/walk/walker.hpp"

namespace forage {
namespace {

std::optional<Picks> run_algorithm(GraphView& graph, const Query& query, Scratch& scratch) {
  switch (query.request.algorithm) {
    case Algorithm::spread:
      return spread(graph, query, scratch);
    case Algorithm::bird:
    case Algorithm::emu:
    case Algorithm::weaver:
      return rank_walk(graph, query, scratch);
    case Algorithm::tanimoto:
      return tanimoto(graph, query, scratch);
    case Algorithm::popular:
      return popular(graph, query, scratch);
  }
  fail(Code::invalid, "no such algorithm");
}

template <class Id>
std::vector<Scored> named(GraphView& graph, storage::Nodes<Id> nodes,
                          const std::vector<Pick<Id>>& picks) {
  const std::vector ids(std::from_range, picks | std::views::transform(&Pick<Id>::id));
  const auto names = graph.names(nodes, ids);
  for (const std::string_view name : names) __builtin_prefetch(name.data());
  std::vector<Scored> scored;
  scored.reserve(picks.size());
  for (const auto& [name, pick] : std::views::zip(names, picks)) {
    scored.push_back({.id = std::string(name), .score = pick.score});
  }
  return scored;
}

void name_reasons(GraphView& graph, const Picks& picks, std::vector<Scored>& items) {
  std::vector<ItemId> seeds;
  seeds.reserve(picks.because.size() * Reasons().size());
  std::ranges::remove_copy(picks.because | std::views::join, std::back_inserter(seeds),
                           none<ItemId>);
  const auto names = graph.names(all_items, seeds);
  for (Scored& item : items) item.because.emplace();
  auto first = names.begin();
  for (const auto& [item, because] : std::views::zip(items, picks.because)) {
    const auto last = first + (std::ranges::find(because, none<ItemId>) - because.begin());
    std::erase(item.because.emplace(std::exchange(first, last), last), "");
  }
}

}  // namespace

Picks pick(GraphView& graph, const Query& query, Scratch& scratch) {
  Algorithm algorithm = query.request.algorithm;
  std::optional<Picks> picks = run_algorithm(graph, query, scratch);
  if (!picks && query.request.fallback) {
    algorithm = Algorithm::popular;
    picks = popular(graph, query, scratch);
  }
  if (!picks) picks.emplace();
  picks->algorithm = algorithm;
  return *std::move(picks);
}

Recommendations recommend(GraphView& graph, const Recommend& request, Scratch& scratch) {
  Query query = resolve(graph, request);
  const Picks picks = pick(graph, query, scratch);
  Recommendations answer{.items = named(graph, all_items, picks.items),
                         .users = named(graph, all_users, picks.users),
                         .unknown = std::move(query.unknown),
                         .algorithm = picks.algorithm};
  if (request.explain) name_reasons(graph, picks, answer.items);

  // A node has no name if it was forgotten while the query ran.
  const auto is_forgotten = [](const Scored& scored) { return scored.id.empty(); };
  std::erase_if(answer.items, is_forgotten);
  std::erase_if(answer.users, is_forgotten);
  return answer;
}

Moves raw_walk(GraphView& graph, const Recommend& request, Scratch& scratch) {
  if (request.algorithm == Algorithm::tanimoto || request.algorithm == Algorithm::popular) {
    fail(Code::invalid, "a walk's algorithm is bird, emu or weaver");
  }
  Query query = resolve(graph, request);
  const Trail trail = Walker(graph, query, scratch).walk();

  Moves moves{.unknown = std::move(query.unknown)};
  const auto hidden = graph.hidden_items().reader();
  for (const auto [items, referrers] : std::views::zip(trail.items | std::views::chunk(4096),
                                                       trail.referrers | std::views::chunk(4096))) {
    graph.let_go();
    for (const auto& [item, name, referrer] :
         std::views::zip(items, graph.names(all_items, items), graph.names(all_users, referrers))) {
      if (hidden[item] != 0 || name.empty() || referrer.empty()) continue;
      moves.items.emplace_back(name);
      moves.referrers.emplace_back(referrer);
    }
  }
  return moves;
}

}  // namespace forage
