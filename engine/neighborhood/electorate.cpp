#include "engine/neighborhood/electorate.hpp"

#include <ranges>

#include "engine/recommend/credits.hpp"

namespace forage {

const Tally<ItemId>* Electorate::support(GraphView& graph, const Query& query,
                                         Scratch& scratch) const {
  if (query.request.min_support <= 1) return nullptr;
  Tally<ItemId>& support = scratch.support.reset(graph.capacity(all_items));
  for_each_row(graph, items_of_user, voters, [&](std::size_t, Row<ItemId> row) {
    row.for_each([&](ItemId item) { support.add(item, 1); });
  });
  return &support;
}

std::vector<Reasons> Electorate::explain(GraphView& graph, std::span<const Pick<ItemId>> items,
                                         Scratch& scratch) const {
  const NodeId capacity = graph.capacity(all_items);
  NodeSet<ItemId>& is_picked = scratch.allowed_items.reset(capacity);
  NodeSet<ItemId>& matters = scratch.marked_items.reset(capacity);
  Tally<ItemId>& pull_of = scratch.support.reset(capacity);
  is_picked.insert_range(items | std::views::transform(&Pick<ItemId>::id));
  matters.insert_range(items | std::views::transform(&Pick<ItemId>::id));
  matters.insert_range(seeds);
  for (const auto [seed, pull] : std::views::zip(seeds, pulls)) pull_of.add(seed, pull);

  Credits credits(items);
  std::vector<ItemId> own;
  std::vector<ItemId> picked;
  for_each_row(graph, items_of_user, voters, [&](std::size_t voter, Row<ItemId> row) {
    own.resize(std::max<std::size_t>(own.size(), row.degree()));
    std::size_t count = 0;
    row.for_each([&](ItemId item) {
      own[count] = item;
      count += static_cast<std::size_t>(matters.contains(item));
    });

    // Those are split, again without a branch, into seeds and picks; one may be both.
    picked.resize(std::max(picked.size(), count));
    std::size_t seed_count = 0;
    std::size_t pick_count = 0;
    float pull = 0;
    for (const ItemId item : std::span(own).first(count)) {
      own[seed_count] = picked[pick_count] = item;
      seed_count += static_cast<std::size_t>(pull_of[item] > 0);
      pick_count += static_cast<std::size_t>(is_picked.contains(item));
      pull += pull_of[item];
    }
    if (pick_count == 0) return;
    credits.begin_path();
    for (const ItemId seed : std::span(own).first(seed_count)) {
      credits.from(
          seed, std::max(votes[voter] * (pull_of[seed] / pull), std::numeric_limits<float>::min()));
    }
    for (const ItemId item : std::span(picked).first(pick_count)) credits.to(item);
  });
  return credits.strongest(scratch.support, capacity);
}

}  // namespace forage
