#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "storage/format/column.hpp"
#include "storage/ids.hpp"

namespace forage::storage {

/// A graph's record in `meta`, rewritten by every transaction on it.
struct GraphState {
  GraphId id{};                       ///< Zero for a graph that has never been written.
  ByKind<NodeId> issued{};            ///< Node numbers so far, those of forgotten nodes too.
  ByRelation<std::uint64_t> rows{};   ///< Nodes that have an edge.
  ByRelation<std::uint64_t> edges{};  ///< Dislikes too.
  ByColumn<ColumnLog> logs{};
  double item_weight_ceiling = 0;   ///< The most that any item ever weighed; 0 if none was weighed.
  std::vector<double> constants{};  ///< The engine's tuning; empty for its defaults.

  [[nodiscard]] bool exists() const { return id != GraphId{}; }
  [[nodiscard]] bool has_item_weights() const { return item_weight_ceiling > 0; }
  [[nodiscard]] Encoder encode() const;
};

/// Every graph, by name.
[[nodiscard]] std::map<std::string, GraphState> read_graphs(const Snapshot& snapshot);

}  // namespace forage::storage
