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

std::vector<std::vector<ItemId>> Electorate::explain(GraphView& graph,
                                                     std::span<const Pick<ItemId>> items,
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
  for_each_row(graph, items_of_user, voters, [&](std::size_t voter, Row<ItemId> row) {
    own.resize(std::max<std::size_t>(own.size(), row.degree()));
    std::size_t count = 0;
    row.for_each([&](ItemId item) {
      own[count] = item;
      count += static_cast<std::size_t>(matters.contains(item));
    });

    const auto relevant = std::span(own).first(count);
    float pull = 0;
    for (const ItemId item : relevant) pull += pull_of[item];
    for (const ItemId item : relevant) {
      if (!is_picked.contains(item)) continue;
      for (const ItemId seed : relevant) {
        if (pull_of[seed] > 0) credits.add(item, seed, votes[voter] * (pull_of[seed] / pull));
      }
    }
  });
  return credits.strongest();
}

}  // namespace forage
