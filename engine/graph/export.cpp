#include <ranges>

#include "engine/graph/drafting.hpp"
#include "engine/operations.hpp"

namespace forage {
namespace {

using storage::Edge;
using storage::GraphView;
using storage::Relation;

/// With ids at their longest, a page is still some megabytes.
constexpr std::size_t page_rows = 1024;

Change row_of(Relation relation, std::string from, std::string to, const Edge& edge) {
  switch (relation) {
    case Relation::user_items:
      return Add{std::move(from), std::move(to), edge.weight, time_of(edge)};
    case Relation::friends:
      return Befriend{std::move(from), std::move(to), edge.weight};
    case Relation::item_tags:
      return Tag{.item = std::move(from), .tags = {std::move(to)}};
    default:
      return Tag{.user = std::move(from), .tags = {std::move(to)}};
  }
}

/// The cursor is a node and a neighbour, so writes between pages neither repeat nor skip an edge.
Exported export_edges(GraphView& graph, Relation relation, std::uint64_t cursor) {
  const GraphId id = graph.state().id;
  const auto start = storage::block_key(id, relation, cursor >> 32, static_cast<NodeId>(cursor));
  Exported page;
  std::vector<NodeId> nodes;
  std::vector<Edge> edges;
  std::vector<Edge> block;
  graph.snapshot()->scan_from(
      family_of(relation), storage::Key(id, relation), start, [&](auto key, auto encoded) {
        const NodeId node = storage::node_in_block_key(key);
        block.clear();
        decode_block(encoded, block);
        for (const Edge& edge : block) {
          const std::uint64_t place = std::uint64_t{node} << 32 | edge.neighbor;
          if (place < cursor) continue;
          if (edges.size() == page_rows) {
            page.next = place;
            return false;
          }
          nodes.push_back(node);
          edges.push_back(edge);
        }
        return true;
      });

  const std::vector neighbors(std::from_range, edges | std::views::transform(&Edge::neighbor));
  const auto from = graph.names(storage::Nodes{owner(relation)}, nodes);
  const auto to = graph.names(storage::Nodes{owner(reverse(relation))}, neighbors);
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (from[i].empty() || to[i].empty()) continue;
    page.rows.push_back(row_of(relation, std::string(from[i]), std::string(to[i]), edges[i]));
  }
  return page;
}

/// Only items that are hidden or do not weigh 1. The cursor is an item.
Exported export_item_weights(GraphView& graph, std::uint64_t cursor) {
  const auto& weights = graph.item_weights();
  const auto& hidden = graph.hidden_items();
  const NodeId end = graph.state().issued[all_items.kind];
  std::vector<ItemId> items;
  for (; cursor < end && items.size() < page_rows; ++cursor) {
    const auto item = static_cast<ItemId>(cursor);
    if (weights[item] != 1 || hidden[item] != 0) items.push_back(item);
  }

  Exported page;
  if (cursor < end) page.next = cursor;
  for (const auto& [item, name] : std::views::zip(items, graph.names(all_items, items))) {
    if (name.empty()) continue;
    page.rows.emplace_back(Weigh{std::string(name), weights[item]});
    if (hidden[item] != 0) page.rows.emplace_back(Hide{std::string(name)});
  }
  return page;
}

}  // namespace

Exported export_graph(Engine& engine, const Export& request) {
  GraphView graph = engine.view(request.graph);
  switch (request.as) {
    case RowKind::edges:
      return export_edges(graph, Relation::user_items, request.cursor);
    case RowKind::item_weights:
      return export_item_weights(graph, request.cursor);
    case RowKind::friends:
      return export_edges(graph, Relation::friends, request.cursor);
    case RowKind::item_tags:
      return export_edges(graph, Relation::item_tags, request.cursor);
    case RowKind::user_tags:
      return export_edges(graph, Relation::user_tags, request.cursor);
    default:
      fail(Code::invalid, "a graph has no rows of that kind");
  }
}

}  // namespace forage
