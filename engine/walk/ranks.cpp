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

/// Offers the nodes from the highest scores down, a band at a time, until the answer is full.
/// Nearly all of a walk's nodes score too little to need a look.
template <class Selection, class Id>
auto select(Selection selection, std::span<const Id> ids, const auto& scores, auto is_eligible,
            WalkSpace& space) {
  const auto leaders =
      shortlist(ids.size(), [&](std::size_t place) { return scores[place] > 1; }, space);
  const auto offer_between = [&](const auto& places, std::uint64_t lowest, std::uint64_t highest) {
    if (selection.is_full()) return;
    for (const std::size_t place : places) {
      if (scores[place] - lowest <= highest - lowest && is_eligible(place)) {
        selection.offer(ids[place], static_cast<double>(scores[place]));
      }
    }
  };
  offer_between(leaders, 5, std::numeric_limits<std::uint64_t>::max());
  offer_between(leaders, 3, 4);
  offer_between(leaders, 2, 2);
  offer_between(std::views::iota(0UZ, ids.size()), 1, 1);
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
  WalkSpace& space = scratch.walk;
  Picks picks;
  if (request.top_users > 0 || request.rank == Rank::trust) {
    space.at_referrers.count(trail.referrers, graph.capacity(all_users));
  }
  if (request.top_users > 0) {
    picks.users = select(
        UserSelection(graph, query, scratch), space.at_referrers.ids(), space.at_referrers.counts(),
        [](std::size_t) { return true; }, space);
  }

  space.at_items.count(trail.items, item_capacity);
  if (request.min_support > 1 || request.rank == Rank::consensus) count_support(trail, space);
  const auto best_by = [&](const auto& scores) {
    const auto has_support = [&](std::size_t place) {
      return request.min_support <= 1 || space.support[place] >= request.min_support;
    };
    return select(ItemSelection(graph, query, scratch), space.at_items.ids(), scores, has_support,
                  space);
  };
  switch (request.rank) {
    case Rank::visits:
      picks.items = best_by(space.at_items.counts());
      break;
    case Rank::consensus:
      picks.items = best_by(space.support);
      break;
    case Rank::trust:
      sum_trust(space);
      picks.items = best_by(space.trust);
      break;
  }
  if (request.explain) {
    picks.because = explain(trail, picks.items, item_capacity, scratch);
  }
  return picks;
}

}  // namespace forage
