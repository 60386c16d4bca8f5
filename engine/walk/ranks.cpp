#include <ranges>

#include "engine/recommend/algorithms.hpp"
#include "engine/recommend/credits.hpp"
#include "engine/recommend/selection.hpp"
#include "engine/walk/walker.hpp"

namespace forage {
namespace {

template <class Id>
const Tally<Id>& count_each(std::span<const Id> arrivals, Tally<Id>& tally) {
  for (const Id id : arrivals) tally.add(id, 1);
  return tally;
}

const Tally<ItemId>& count_referrers(const Trail& trail, Tally<ItemId>& tally, WalkSpace& space) {
  space.pairs.clear();
  for (const auto [item, referrer] : std::views::zip(trail.items, trail.referrers)) {
    const std::uint64_t pair = std::uint64_t{number(item)} << 32 | number(referrer);
    if (space.pairs.insert(pair).second) tally.add(item, 1);
  }
  return tally;
}

const auto& sum_trust(const Trail& trail, const Tally<UserId>& passes,
                      Tally<ItemId, double>& tally) {
  for (const auto [item, referrer] : std::views::zip(trail.items, trail.referrers)) {
    tally.add(item, passes[referrer]);
  }
  return tally;
}

template <class Selection>
auto select(Selection selection, const auto& scores) {
  for (const auto id : scores.ids()) selection.offer(id, scores[id]);
  return std::move(selection).finish();
}

std::vector<std::vector<ItemId>> explain(const Trail& trail, std::span<const Pick<ItemId>> items,
                                         NodeSet<ItemId>& is_picked) {
  is_picked.insert_range(items | std::views::transform(&Pick<ItemId>::id));
  Credits credits(items);
  for (const auto [item, walker] : std::views::zip(trail.items, trail.walkers)) {
    if (is_picked.contains(item)) credits.add(item, trail.starts[walker], 1);
  }
  return credits.strongest();
}

}  // namespace

std::optional<Picks> rank_walk(GraphView& graph, const Query& query, Scratch& scratch) {
  const Trail trail = Walker(graph, query, scratch).walk();
  if (trail.starts.empty()) return std::nullopt;

  const Recommend& request = query.request;
  const NodeId item_capacity = graph.capacity(all_items);
  Picks picks;
  if (request.top_users > 0 || request.rank == Rank::trust) {
    count_each(trail.referrers, scratch.users.reset(graph.capacity(all_users)));
  }
  if (request.top_users > 0)
    picks.users = select(UserSelection(graph, query, scratch), scratch.users);

  const Tally<ItemId>* support = nullptr;
  if (request.min_support > 1 || request.rank == Rank::consensus) {
    support = &count_referrers(trail, scratch.support.reset(item_capacity), scratch.walk);
  }
  const auto best_by = [&](const auto& scores) {
    return select(ItemSelection(graph, query, scratch, support), scores);
  };
  switch (request.rank) {
    case Rank::visits:
      picks.items = best_by(count_each(trail.items, scratch.items.reset(item_capacity)));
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
    picks.because = explain(trail, picks.items, scratch.marked_items.reset(item_capacity));
  }
  return picks;
}

}  // namespace forage
