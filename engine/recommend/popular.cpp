#include "engine/recommend/algorithms.hpp"
#include "engine/recommend/selection.hpp"

namespace forage {

// There is no list to keep fresh: degrees and weights are live, and so are their ceilings, which
// rule out nearly every group of items unread.
Picks popular(GraphView& graph, const Query& query, Scratch& scratch) {
  const auto& degrees = graph.item_degrees();
  const auto& weights = graph.item_weights();
  ItemSelection selection(graph, query, scratch);
  const auto offer = [&](ItemId item) {
    std::uint32_t degree = degrees[item];
    if (!selection.would_keep(item, degree * weights[item])) return;
    if (std::ranges::binary_search(query.held_out, item)) --degree;
    selection.offer(item, degree * weights[item], [&] { return degree; });
  };

  constexpr std::uint64_t group_size = std::remove_cvref_t<decltype(degrees)>::group_nodes;
  const std::uint64_t items = graph.state().issued[all_items.kind];
  for (NodeId group = 0; group * group_size < items; ++group) {
    const NodeId first = group * group_size;
    const double ceiling = degrees.ceiling(group) * weights.ceiling(group);
    if (!selection.would_keep(ItemId{first}, ceiling)) continue;
    const std::uint64_t end = std::min(first + group_size, items);
    for (NodeId item = first; item < end; ++item) offer(ItemId{item});
  }

  return {.items = std::move(selection).finish()};
}

}  // namespace forage
