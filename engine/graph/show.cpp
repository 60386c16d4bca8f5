#include <ranges>

#include "engine/graph/drafting.hpp"
#include "engine/operations.hpp"
#include "engine/validation.hpp"
#include "forage/limits.hpp"

namespace forage {
namespace {

using storage::Edge;
using storage::Link;
using storage::Nodes;
using storage::Relation;

std::vector<ShownEdge> page(storage::GraphView& graph, Relation relation, NodeId node,
                            std::uint64_t offset, std::uint64_t top) {
  std::vector<Edge> edges;
  graph.edges(Link{relation}, node, edges, offset, top);
  const std::vector neighbors(std::from_range, edges | std::views::transform(&Edge::neighbor));
  const auto names = graph.names(Nodes{owner(reverse(relation))}, neighbors);

  std::vector<ShownEdge> shown;
  for (const auto& [name, edge] : std::views::zip(names, edges)) {
    if (!name.empty()) shown.push_back({std::string(name), edge.weight, time_of(edge)});
  }
  return shown;
}

}  // namespace

Shown perform(Engine& engine, const Show& request) {
  if (request.user.has_value() == request.item.has_value()) {
    fail(Code::invalid, "give exactly one of user and item");
  }
  const std::string& id = request.user ? *request.user : *request.item;
  validate_id(request.user ? "user" : "item", id);
  validate_at_most("top", request.top, limits::top);

  storage::GraphView graph = engine.view(request.graph);
  const Relation edges = request.user ? Relation::user_items : Relation::item_users;
  const NodeId node = graph.find(Nodes{owner(edges)}, id);
  if (node == none<NodeId>) return {.unknown = {id}};

  Shown shown{.edges = page(graph, edges, node, request.offset, request.top),
              .total = graph.row(Link{edges}, node).counts().edges};
  const Relation tags = request.user ? Relation::user_tags : Relation::item_tags;
  for (ShownEdge& tag : page(graph, tags, node, 0, limits::list_entries)) {
    shown.tags.push_back(std::move(tag.id));
  }
  if (request.user) {
    shown.friends = page(graph, Relation::friends, node, request.offset, request.top);
  } else {
    shown.weight = graph.item_weights()[ItemId{node}];
    shown.hidden = graph.hidden_items()[ItemId{node}] != 0;
  }
  return shown;
}

}  // namespace forage
