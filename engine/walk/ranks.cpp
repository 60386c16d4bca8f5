#include <limits>
#include <ranges>

#include "engine/recommend/algorithms.hpp"
#include "engine/recommend/credits.hpp"
#include "engine/recommend/selection.hpp"
#include "engine/walk/walker.hpp"

namespace forage {
namespace {

/// The indexes below `count` that are `wanted`, found without a branch.
std::span<const std::uint32_t> shortlist(std::size_t count, auto wanted, WalkSpace& space) {
  space.shortlist.resize(count);
  std::uint32_t* end = space.shortlist.data();
  for (std::uint32_t index = 0; index < count; ++index) {
    *end = index;
    end += static_cast<int>(wanted(index));
  }
  return {space.shortlist.data(), end};
}

/// How many distinct referrers each item has: its visits, less those that repeat a referrer.
void count_support(const Trail& trail, WalkSpace& space) {
  const auto places = space.at_items.places();
  const auto visits = space.at_items.counts();
  space.support.assign_range(visits);
  const auto may_repeat =
      shortlist(places.size(), [&](std::size_t move) { return visits[places[move]] > 1; }, space);
  space.pairs.clear();
  space.pairs.reserve(2 * may_repeat.size());
  for (const std::uint32_t move : may_repeat) {
    const std::uint64_t pair = std::uint64_t{places[move]} << 32 | number(trail.referrers[move]);
    if (!space.pairs.insert(pair).second) --space.support[places[move]];
  }
}

void sum_trust(WalkSpace& space) {
  const auto passes = space.at_referrers.counts();
  space.trust.assign(space.at_items.ids().size(), 0);
  for (const auto [item, referrer] :
       std::views::zip(space.at_items.places(), space.at_referrers.places())) {
    space.trust[item] += passes[referrer];
  }
}

/// Calls `offer(place, score)` from the highest scores down, a band at a time, until `selection` is
/// full. Nearly all of a walk's nodes score too little to need a look.
void offer_best_first(const auto& selection, const auto& scores, auto offer, WalkSpace& space) {
  const auto leaders =
      shortlist(scores.size(), [&](std::size_t place) { return scores[place] > 1; }, space);
  const auto offer_between = [&](const auto& places, std::uint64_t lowest, std::uint64_t highest) {
    if (selection.is_full()) return;
    for (const std::size_t place : places) {
      if (scores[place] - lowest <= highest - lowest)
        offer(place, static_cast<double>(scores[place]));
    }
  };
  offer_between(leaders, 5, std::numeric_limits<std::uint64_t>::max());
  offer_between(leaders, 3, 4);
  offer_between(leaders, 2, 2);
  offer_between(std::views::iota(0UZ, scores.size()), 1, 1);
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
  WalkSpace& space = scratch.walk;
  Picks picks;
  if (request.top_users > 0 || request.rank == Rank::trust) {
    space.at_referrers.count(trail.referrers, graph.capacity(all_users));
  }
  if (request.top_users > 0) {
    UserSelection users(graph, query, scratch);
    const auto offer = [&](std::size_t place, double score) {
      users.offer(space.at_referrers.ids()[place], score);
    };
    offer_best_first(users, space.at_referrers.counts(), offer, space);
    picks.users = std::move(users).finish();
  }

  space.at_items.count(trail.items, item_capacity);
  if (request.min_support > 1 || request.rank == Rank::consensus) count_support(trail, space);
  ItemSelection items(graph, query, scratch);
  const auto offer = [&](std::size_t place, double score) {
    items.offer(space.at_items.ids()[place], score, [&] { return space.support[place]; });
  };
  switch (request.rank) {
    case Rank::visits:
      offer_best_first(items, space.at_items.counts(), offer, space);
      break;
    case Rank::consensus:
      offer_best_first(items, space.support, offer, space);
      break;
    case Rank::trust:
      sum_trust(space);
      offer_best_first(items, space.trust, offer, space);
      break;
  }
  picks.items = std::move(items).finish();

  if (request.explain) {
    picks.because = explain(trail, picks.items, item_capacity, scratch);
  }
  return picks;
}

}  // namespace forage
