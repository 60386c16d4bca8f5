#include "storage/cache/graph_cache.hpp"

#include <algorithm>

namespace forage::storage {
namespace {

ByKind<NodeId> room_to_double(const GraphState& state) {
  ByKind<NodeId> capacity{};
  for (const Kind kind : kinds) {
    capacity[kind] = std::clamp<std::uint64_t>(2ULL * state.issued[kind], 1024, none<NodeId>);
  }
  return capacity;
}

Kind owner(Table table) {
  switch (table) {
    case Table::user_names:
    case Table::item_weight_samplers:
    case Table::edge_weight_samplers:
    case Table::joint_weight_samplers:
      return Kind::user;
    case Table::item_names:
      return Kind::item;
    case Table::tag_names:
    case Table::tag_bitmaps:
      return Kind::tag;
  }
  return owner(static_cast<Relation>(table));
}

}  // namespace

GraphCache::GraphCache(const GraphState& state, const Fingerprinter& ids, const Budget& budget)
    : GraphCache(state.id, room_to_double(state), ids, budget) {}

GraphCache::GraphCache(GraphId graph, const ByKind<NodeId>& capacity, const Fingerprinter& ids,
                       const Budget& budget)
    : user_degrees(capacity[Kind::user]),
      item_degrees(capacity[Kind::item]),
      item_weights(capacity[Kind::item]),
      hidden_items(capacity[Kind::item]),
      id_hints(std::min(2 * std::ranges::fold_left(capacity, 0UZ, std::plus{}),
                        budget.id_cache_bytes() / sizeof(std::uint64_t))),
      fingerprinter(ids),
      graph_(graph),
      capacity_(capacity) {
  for (std::size_t index = 0; index < table_count; ++index) {
    const auto table = static_cast<Table>(index);
    tables_[table] = ZeroPages<Slot>(capacity[owner(table)]);
  }
}

bool GraphCache::fits(const GraphState& state) const {
  return state.id == graph_ && std::ranges::all_of(kinds, [&](Kind kind) {
           return state.issued[kind] <= capacity_[kind];
         });
}

bool GraphCache::owns(const Slot* slot) const {
  return std::ranges::any_of(tables_, [&](const ZeroPages<Slot>& table) {
    return !std::less<>{}(slot, table.data()) && std::less<>{}(slot, table.data() + table.size());
  });
}

void GraphCache::load(Column column,
                      const std::function<std::shared_ptr<const Snapshot>()>& latest) {
  // A transaction's cells are in this snapshot, or its update() waits here and finds them loaded.
  const std::scoped_lock lock(columns_mutex_);
  if (is_loaded(column)) return;
  read_column(*latest(), graph_, column, [&](std::span<const Cell> cells) { set(column, cells); });
  loaded_[column].store(true, std::memory_order_release);
}

void GraphCache::update(Column column, std::span<const Cell> cells) {
  if (cells.empty()) return;
  const std::scoped_lock lock(columns_mutex_);
  if (is_loaded(column)) set(column, cells);
  if (column == Column::item_weights) {
    weights_stamp_ = std::max(Stamp::clock::now(), weights_stamp() + Stamp::duration{1});
  }
}

void GraphCache::set(Column column, std::span<const Cell> cells) {
  switch (column) {
    case Column::user_degrees:
      user_degrees.set(cells);
      break;
    case Column::item_degrees:
      item_degrees.set(cells);
      break;
    case Column::item_weights:
      item_weights.set(cells);
      break;
    case Column::hidden_items:
      hidden_items.set(cells);
      break;
  }
}

}  // namespace forage::storage
