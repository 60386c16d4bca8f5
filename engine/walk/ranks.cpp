#include <ranges>

#include "engine/recommend/algorithms.hpp"
#include "engine/recommend/credits.hpp"
#include "engine/recommend/selection.hpp"
#include "engine/walk/walker.hpp"

namespace forage {
namespace {

const Tally<ItemId>& count_referrers(const Trail& trail, Tally<ItemId>& tally, WalkSpace& space) {
  space.pairs.clear();
  space.pairs.reserve(2 * trail.items.size());
  for (const ItemId item : trail.items) tally.prefetch(item);
  for (const auto [item, referrer] : std::views::zip(trail.items, trail.referrers)) {
    const std::uint64_t pair = std::uint64_t{number(item)} << 32 | number(referrer);
    if (space.pairs.insert(pair).second) tally.add(item, 1);
  }
  return tally;
}

const auto& sum_trust(const Trail& trail, const Tally<UserId>& passes,
                      Tally<ItemId, double>& tally) {
  for (const ItemId item : trail.items) tally.prefetch(item);
  for (const auto [item, referrer] : std::views::zip(trail.items, trail.referrers)) {
    tally.add(item, passes[referrer]);
  }
  return tally;
}

/// Most of a walk's nodes score 1. The rest go first, and usually fill the answer.
template <class Selection, class Id, class Sum>
auto select(Selection selection, const Tally<Id, Sum>& scores, WalkSpace& space) {
  space.leaders.resize(scores.ids().size());
  auto end = space.leaders.begin();
  for (const Id id : scores.ids()) {
    *end = number(id);
    end += static_cast<int>(scores[id] > 1);
  }
  for (const NodeId leader : std::span(space.leaders.begin(), end)) {
    selection.offer(Id{leader}, scores[Id{leader}]);
  }
  if (!selection.is_full()) {
    for (const Id id : scores.ids()) {
      if (scores[id] == 1) selection.offer(id, 1);
    }
  }
  return std::move(selection).finish();
}

std::vector<Reasons> explain(const Trail& trail, std::span<const Pick<ItemId>> items,
                             NodeId capacity, Scratch& scratch) {
  NodeSet<ItemId>& is_picked = scratch.marked_items.reset(capacity);
  is_picked.insert_range(items | std::views::transform(&Pick<ItemId>::id));
  Credits credits(items);
  for (const auto [item, walker] : std::views::zip(trail.items, trail.walkers)) {
    if (!is_picked.contains(item)) continue;
    credits.begin_path();
    credits.from(trail.starts[walker], 1);
    credits.to(item);
  }
  return credits.strongest(scratch.support, capacity);
}

}  // namespace

std::optional<Picks> rank_walk(GraphView& graph, const Query& query, Scratch& scratch) {
  const Trail trail = Walker(graph, query, scratch).walk();
  if (trail.starts.empty()) return std::nullopt;

  const Recommend& request = query.request;
  const NodeId item_capacity = graph.capacity(all_items);
  Picks picks;
  if (request.top_users > 0 || request.rank == Rank::trust) {
    scratch.users.reset(graph.capacity(all_users)).count(trail.referrers);
  }
  if (request.top_users > 0)
    picks.users = select(UserSelection(graph, query, scratch), scratch.users, scratch.walk);

  const Tally<ItemId>* support = nullptr;
  if (request.min_support > 1 || request.rank == Rank::consensus) {
    support = &count_referrers(trail, scratch.support.reset(item_capacity), scratch.walk);
  }
  const auto best_by = [&](const auto& scores) {
    return select(ItemSelection(graph, query, scratch, support), scores, scratch.walk);
  };
  switch (request.rank) {
    case Rank::visits:
      picks.items = best_by(scratch.items.reset(item_capacity).count(trail.items));
      break;
    case Rank::consensus:
      picks.items = best_by(scratch.support);
      break;
    case Rank::trust:
      picks.items =
          best_by(sum_trust(trail, scratch.users, scratch.exact_items.reset(item_capacity)));
      break;
  }

  if (request.explain) {
    picks.because = explain(trail, picks.items, item_capacity, scratch);
  }
  return picks;
}

}  // namespace forage
