#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "storage/cache/block.hpp"
#include "storage/rocks/snapshot.hpp"

namespace forage::storage {

/// What a transaction did to the block with this upper bound.
struct BlockChange {
  NodeId upper = 0;
  std::unique_ptr<Block> block;  ///< Null if it was erased.
};

/// A split row: the running counts of its blocks, which load one by one as they are needed. It
/// finds the nth neighbour of a hub, and so samples one, without reading the rest.
class Tower final : public Cached {
 public:
  struct Floor {
    NodeId upper = 0;
    BlockCounts before{};           ///< In all lower floors.
    std::uint16_t block_bytes = 0;  ///< Here too, so that a successor need not read the block.
    bool is_lent = false;           ///< The block now belongs to a successor.
    const Block* block = nullptr;   ///< Set once, under the cache's mutex.
  };

  /// Reads the row's entries in `samplers`.
  [[nodiscard]] static std::unique_ptr<Tower> read(const Snapshot& snapshot, GraphId graph,
                                                   Relation relation, NodeId node);

  Tower(GraphId graph, Relation relation, NodeId node);
  ~Tower() override;

  /// This row after `changes`, which ascend. It takes over the unchanged blocks.
  [[nodiscard]] std::unique_ptr<Tower> successor(std::span<BlockChange> changes);

  [[nodiscard]] Handle handle() const { return {this, 0, /*is_tower=*/true}; }
  [[nodiscard]] Relation relation() const { return relation_; }
  [[nodiscard]] BlockCounts counts() const { return counts_; }
  [[nodiscard]] std::uint32_t height() const { return floors_.size() - 1; }
  [[nodiscard]] const Floor& floor(std::uint32_t index) const { return floors_[index]; }
  [[nodiscard]] Key key(std::uint32_t index) const {
    return block_key(graph_, relation_, node_, floors_[index].upper);
  }

  /// Null until it is loaded.
  [[nodiscard]] const Block* block(std::uint32_t index) const {
    return std::atomic_ref(floors_[index].block).load(std::memory_order_acquire);
  }

  [[nodiscard]] std::uint32_t floor_of_neighbor(NodeId neighbor) const;
  [[nodiscard]] std::uint32_t floor_of_edge(std::uint32_t rank) const;
  [[nodiscard]] std::uint32_t floor_of_like(std::uint32_t rank) const {
    // Blocks are mostly longer than the guide's stride, so one step without a branch is enough.
    std::uint32_t index = guide_[rank / guide_stride];
    index += static_cast<std::uint32_t>(floors_[index + 1].before.likes <= rank);
    while (floors_[index + 1].before.likes <= rank) ++index;
    return index;
  }

  /// Start fetching what floor_of_like() will read first, and then second.
  void prefetch_guide(std::uint32_t rank) const {
    __builtin_prefetch(&guide_[rank / guide_stride]);
  }
  void prefetch_floor(std::uint32_t rank) const {
    const Floor* floor = &floors_[guide_[rank / guide_stride]];
    __builtin_prefetch(floor);
    __builtin_prefetch(floor + 2);
  }

  // The rest need the cache's mutex.
  void detach(const std::shared_ptr<const Snapshot>& snapshot) override { snapshot_ = snapshot; }
  /// Where to read missing blocks; null while the row is the cache's own, and so the current one.
  [[nodiscard]] const std::shared_ptr<const Snapshot>& snapshot() const { return snapshot_; }
  void set_block(std::uint32_t index, std::unique_ptr<Block> loaded);

 private:
  static constexpr std::uint32_t guide_stride = 64;

  void add_floor(Floor floor, BlockCounts counts);
  void finish();

  BlockCounts counts_;
  mutable std::vector<Floor> floors_;  ///< And a last one, empty, that holds the totals.
  std::vector<std::uint32_t> guide_;   ///< The floor of every `guide_stride`th like.
  GraphId graph_;
  Relation relation_;
  NodeId node_;
  std::shared_ptr<const Snapshot> snapshot_;
};

}  // namespace forage::storage
