#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "storage/cache/graph_cache.hpp"
#include "storage/cache/reclaimer.hpp"
#include "storage/cache/tower.hpp"

namespace forage::storage {

/// An object read from disk, or derived from one, that is offered to the cache.
struct Loaded {
  NodeId node = 0;
  std::unique_ptr<Cached> object;
  Handle handle;
};

/// A tower's block that a query needs.
struct MissingBlock {
  Tower* tower = nullptr;
  std::uint32_t floor = 0;

  friend auto operator<=>(const MissingBlock&, const MissingBlock&) = default;
};

/// What a transaction did to a row.
struct RowChange {
  Relation relation{};
  NodeId node = 0;
  bool is_split = false;            ///< Afterwards.
  std::vector<BlockChange> blocks;  ///< Ascending.
};

/// What a transaction did to a graph, for the cache to follow.
struct GraphChanges {
  std::vector<RowChange> rows;
  ByKind<std::vector<NodeId>> forgotten;
  ByColumn<std::vector<Cell>> cells;
};

/// Decides what the slots of every GraphCache hold: it keeps them in step with the latest snapshot
/// and within the budget. Reading a slot does not involve it, beyond holding a pin.
class RowCache {
 public:
  /// A snapshot to read misses from, and how many transactions it reflects.
  struct Latest {
    std::shared_ptr<const Snapshot> snapshot;
    std::uint64_t version = 0;
  };

  struct Usage {
    std::uint64_t bytes = 0;
    std::uint64_t capacity_bytes = 0;
    std::uint64_t hits = 0;
    std::uint64_t misses = 0;
  };

  RowCache(std::shared_ptr<const Snapshot> snapshot, std::uint64_t capacity_bytes);
  ~RowCache();

  [[nodiscard]] Reclaimer::Pin pin() { return reclaimer_.pin(); }
  [[nodiscard]] std::uint64_t version() const { return version_.load(); }
  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot() const;
  [[nodiscard]] Latest latest(const GraphCache& graph) const;

  /// Keeps the objects whose nodes were not written after `from`. All stay valid for the caller's
  /// pin.
  void admit(GraphCache& graph, Table table, const Latest& from, std::span<Loaded> objects);

  void load_blocks(std::span<MissingBlock> missing);

  /// Makes `snapshot` the latest, with the changes that led to it.
  void advance(std::shared_ptr<const Snapshot> snapshot, GraphCache* graph, GraphChanges changes);

  /// The same when the changes are not known: empties and freezes `graphs`.
  void advance(std::shared_ptr<const Snapshot> snapshot, std::span<GraphCache* const> graphs);

  /// Frees what no query uses any more.
  void collect() { reclaimer_.retire({}); }

  void count(std::uint64_t hits, std::uint64_t misses);
  [[nodiscard]] Usage usage() const;

 private:
  class Editing;

  mutable std::mutex mutex_;
  std::shared_ptr<const Snapshot> snapshot_;
  std::atomic<std::uint64_t> version_ = 0;
  /// By a hash of table and node: the last version that wrote there.
  ZeroPages<std::uint64_t> written_{1 << 16};
  std::deque<Slot*> clock_;  ///< Filled slots, the next candidate for eviction first.
  std::uint64_t bytes_ = 0;
  std::uint64_t capacity_bytes_;
  std::atomic<std::uint64_t> hits_ = 0;
  std::atomic<std::uint64_t> misses_ = 0;
  Reclaimer reclaimer_;
};

}  // namespace forage::storage
