#include "engine/recommend/query.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "engine/validation.hpp"
#include "forage/limits.hpp"

namespace forage {
namespace {

using storage::Edge;

/// Those that the graph has.
template <class Id>
std::vector<Id> known(GraphView& graph, storage::Nodes<Id> nodes,
                      std::span<const std::string> texts) {
  if (texts.empty()) return {};
  auto ids = graph.find(nodes, std::vector<std::string_view>(std::from_range, texts));
  std::erase(ids, none<Id>);
  return ids;
}

void validate_list(std::string_view field, std::size_t size) {
  validate_at_most(field, size, limits::list_entries);
}

void validate_walk(const Recommend& request) {
  if (request.draws == 0 || request.depth == 0) {
    fail(Code::invalid, "draws and depth must each be at least 1");
  }
  validate_at_most("draws", request.draws, limits::walk_moves);
  validate_at_most("depth", request.depth, limits::walk_depth);
  validate_at_most("draws × depth", request.draws * request.depth, limits::walk_moves);
  validate_weight("stranger_weight", request.stranger_weight);
  if (request.stranger_weight < 0) fail(Code::invalid, "stranger_weight must be zero or more");
}

}  // namespace

void validate_settings(const Recommend& request) {
  if (request.user) validate_id("user", *request.user);
  validate_list("the number of items", request.items.size());
  for (const Seed& seed : request.items) {
    validate_id("an item", seed.id);
    validate_weight("an item's weight", seed.weight);
  }
  validate_list("the length of exclude", request.exclude.size());
  validate_list("the length of exclude_users", request.exclude_users.size());
  validate_list("the number of tags", request.tags.size() + request.without_tags.size());
  if (request.only) validate_list("the length of only", request.only->size());
  if (request.user_tags) validate_list("the number of user_tags", request.user_tags->size());

  validate_at_most("top", request.top, limits::top);
  validate_at_most("offset", request.offset, limits::top);
  validate_at_most("top_users", request.top_users, limits::top);
  if (request.half_life && !(request.half_life->count() > 0)) {
    fail(Code::invalid, "half_life must be more than zero");
  }

  validate_walk(request);
  if (request.k == 0) fail(Code::invalid, "k must be at least 1");
  validate_at_most("k", request.k, limits::top);
  if (std::clamp(request.trait_weight, 0.0, 1.0) != request.trait_weight) {
    fail(Code::invalid, "trait_weight must be from 0 to 1");
  }
}

Query::Query(GraphView& graph, const Recommend& settings)
    : request(settings),
      exclude(known(graph, all_items, request.exclude)),
      tags(known(graph, all_tags, request.tags)),
      without_tags(known(graph, all_tags, request.without_tags)),
      exclude_users(known(graph, all_users, request.exclude_users)),
      spread_constants(graph.state().constants) {
  if (request.only) only = known(graph, all_items, *request.only);
  if (!request.items.empty()) resolve_items(graph);
  if (request.user_tags) {
    std::vector<std::string> distinct = *request.user_tags;
    std::ranges::sort(distinct);
    distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
    traits = known(graph, all_tags, distinct);
    trait_count = distinct.size();
  }
}

void Query::resolve_items(GraphView& graph) {
  const std::vector<std::string_view> texts(std::from_range,
                                            request.items | std::views::transform(&Seed::id));
  const std::vector<ItemId> items = graph.find(all_items, texts);
  std::vector<ItemId> found = items;
  std::erase(found, none<ItemId>);
  std::vector<Row<UserId>> rows(found.size());
  graph.rows(users_of_item, found, rows);

  seeds.reserve(found.size());
  given_likes_.reserve(found.size());
  auto row = rows.begin();
  for (const auto& [place, seed] : std::views::enumerate(request.items)) {
    const ItemId item = items[place];
    const bool has_users = item != none<ItemId> && (row++)->degree() > 0;
    if (!has_users) unknown.push_back(seed.id);
    if (item == none<ItemId>) continue;
    (seed.weight > 0 ? given_likes_ : given_dislikes_).push_back(item);
    if (has_users && seed.weight > 0) seeds.push_back({item, seed.weight, 1, place});
  }

  // In one order whatever the request's, and with repeats added up.
  std::ranges::sort(seeds, {}, [](const QuerySeed& s) { return std::pair(s.item, s.lateness); });
  for (std::size_t i = seeds.size(); i-- > 1;) {
    if (seeds[i].item == seeds[i - 1].item)
      seeds[i - 1].weight += std::exchange(seeds[i].weight, 0);
  }
  std::erase_if(seeds, [](const QuerySeed& seed) { return seed.weight == 0; });
}

void Query::ask_as(GraphView& graph, UserId user, std::span<const Edge> edges) {
  asker = user;
  seen = given_likes_;
  disliked = given_dislikes_;
  seen.reserve(seen.size() + edges.size());
  for (const Edge& edge : edges) (edge.liked() ? seen : disliked).push_back(ItemId{edge.neighbor});
  if (request.items.empty()) seed_from(edges);

  if (request.algorithm != Algorithm::tanimoto || request.user_tags) return;
  traits.clear();
  if (user != none<UserId>) {
    std::vector<Row<TagId>> rows;
    graph.whole_rows(tags_of_user, {&user, 1}, rows);
    rows.front().for_each([&](TagId tag) { traits.push_back(tag); });
  }
  trait_count = traits.size();
}

void Query::seed_from(std::span<const Edge> edges) {
  seeds.clear();
  seeds.reserve(edges.size());
  for (const Edge& edge : edges) {
    if (edge.liked()) seeds.push_back({ItemId{edge.neighbor}, edge.weight, 1, edge.time});
  }

  auto times = seeds | std::views::transform(&QuerySeed::lateness) |
               std::views::filter([](std::int64_t time) { return time != storage::undated; });
  if (!request.half_life || times.empty()) return;
  const auto [oldest, newest] = std::ranges::minmax(times);
  for (QuerySeed& seed : seeds) {
    // An undated edge is taken to be as old as any. None fades to nothing: it may be all there is.
    constexpr double most_halvings = 40;
    const auto age = static_cast<double>(newest - std::max(seed.lateness, oldest));
    seed.recency = std::exp2(-std::min(age / request.half_life->count(), most_halvings));
  }
}

Query resolve(GraphView& graph, const Recommend& request) {
  validate_settings(request);
  if (!request.user && request.items.empty() && !request.user_tags &&
      request.algorithm != Algorithm::popular) {
    fail(Code::invalid, "give a user, items or user_tags, or ask for the algorithm popular");
  }

  Query query(graph, request);
  const UserId user = request.user ? graph.find(all_users, *request.user) : none<UserId>;
  std::vector<Edge> edges;
  if (user != none<UserId>) graph.edges(items_of_user, user, edges);
  query.ask_as(graph, user, edges);

  const bool has_nothing = edges.empty() && query.seeds.empty() && query.traits.empty();
  if (request.user && (user == none<UserId> || has_nothing)) {
    query.unknown.insert(query.unknown.begin(), *request.user);
  }
  return query;
}

}  // namespace forage
