#pragma once

#include <optional>
#include <span>
#include <vector>

#include "storage/cache/row_cache.hpp"
#include "storage/format/graph_state.hpp"
#include "storage/rocks/commit.hpp"

namespace forage::storage {

/// Stores the changed blocks of one relation's rows, in ascending order, and keeps in step all that
/// follows from them: samplers, degrees, the graph's counts and the cache.
class RowWriter {
 public:
  RowWriter(Relation relation, GraphState& state, Commit& commit, GraphChanges& changes);

  void begin_row(NodeId node, BlockCounts stored, bool is_split);

  /// Begins to rewrite the block with this bound, which holds `stored`. Its new content is what is
  /// appended, which may be any amount.
  void begin_block(NodeId upper, std::span<const Edge> stored);
  void append(const Edge& edge);
  /// Stores the block, unless its content is as it was.
  void end_block(bool is_changed);

  void end_row();

 private:
  void put(NodeId upper, std::span<const Edge> edges);
  void erase(NodeId upper);
  void put_leading(std::size_t count);

  Relation relation_;
  GraphState& state_;
  Commit& commit_;
  GraphChanges& changes_;
  Encoder encoder_;

  // The current row.
  NodeId node_ = 0;
  BlockCounts stored_;
  BlockCounts counts_;  ///< As of the blocks ended so far.
  bool is_split_ = false;
  std::vector<BlockChange> block_changes_;

  // The current block.
  NodeId upper_ = 0;
  std::vector<Edge> edges_;
};

}  // namespace forage::storage
