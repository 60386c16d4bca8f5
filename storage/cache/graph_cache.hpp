#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "storage/budget.hpp"
#include "storage/cache/cached.hpp"
#include "storage/cache/id_hints.hpp"
#include "storage/cache/node_values.hpp"
#include "storage/format/graph_state.hpp"

namespace forage::storage {

/// A table of slots, one for each node. The first are the rows of each Relation, in its order.
enum class Table : std::uint8_t {
  user_names = relation_count,
  item_names,
  tag_names,
  // Derived from a row, and dropped when it changes.
  edge_weight_samplers,
  item_weight_samplers,
  joint_weight_samplers,
  tag_bitmaps,
};
inline constexpr std::size_t table_count = std::to_underlying(Table::tag_bitmaps) + 1;

constexpr Table rows_table(Relation relation) { return static_cast<Table>(relation); }
constexpr Table names_table(Kind kind) {
  return static_cast<Table>(std::to_underlying(Table::user_names) + std::to_underlying(kind));
}

/// All that memory holds of one graph, in tables indexed by node number.
///
/// The tables never grow, so no read checks a bound. When the graph outgrows them, or changes too
/// much to patch, it gets a new GraphCache, and queries under way finish on the old one, frozen.
class GraphCache {
 public:
  GraphCache(const GraphState& state, const Fingerprinter& ids, const Budget& budget);

  [[nodiscard]] GraphId graph() const { return graph_; }
  /// Above the number of every node that this cache can ever lead to.
  [[nodiscard]] NodeId capacity(Kind kind) const { return capacity_[kind]; }
  [[nodiscard]] bool fits(const GraphState& state) const;

  [[nodiscard]] Slot* slots(Table table) const { return tables_[table].data(); }
  [[nodiscard]] bool owns(const Slot* slot) const;

  /// Reads a column on first use, from `latest()`.
  void load(Column column, const std::function<std::shared_ptr<const Snapshot>()>& latest);
  [[nodiscard]] bool is_loaded(Column column) const {
    return loaded_[column].load(std::memory_order_acquire);
  }
  /// Applies what a transaction wrote, after its snapshot has become the latest.
  void update(Column column, std::span<const Cell> cells);

  /// When an item weight last changed. Samplers that fold weights in are stamped with it.
  using Stamp = std::chrono::steady_clock::time_point;
  [[nodiscard]] Stamp weights_stamp() const { return weights_stamp_.load(); }

  NodeValues<UserId, std::uint32_t> user_degrees;
  NodeValues<ItemId, std::uint32_t> item_degrees;
  NodeValues<ItemId, double> item_weights;
  NodeValues<ItemId, std::uint32_t> hidden_items;
  IdHints id_hints;
  Fingerprinter fingerprinter;

  /// The last snapshot that fits, once this cache is replaced. Guarded by the RowCache's mutex.
  std::shared_ptr<const Snapshot> frozen;

 private:
  GraphCache(GraphId graph, const ByKind<NodeId>& capacity, const Fingerprinter& ids,
             const Budget& budget);
  void set(Column column, std::span<const Cell> cells);

  GraphId graph_;
  ByKind<NodeId> capacity_;
  EnumArray<Table, ZeroPages<Slot>, table_count> tables_;
  std::mutex columns_mutex_;
  ByColumn<std::atomic<bool>> loaded_{};
  std::atomic<Stamp> weights_stamp_{};
};

}  // namespace forage::storage
