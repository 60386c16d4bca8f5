#pragma once

#include <optional>
#include <vector>

#include "storage/graph_view.hpp"
#include "storage/write/edit.hpp"
#include "storage/write/row_writer.hpp"
#include "storage/write/sorter.hpp"

namespace forage::storage {

/// Merges a stream of edits, sorted by node and neighbour, into one relation's stored rows. It
/// reads only the blocks that the edits fall in, and holds one at a time.
class RowMerge {
 public:
  /// Each edge that changes is also pushed to `reversed`, if given, as the other direction's edit.
  RowMerge(Relation relation, Overlap overlap, GraphView& stored, RowWriter& writer,
           Sorter<Edit>* reversed);

  void push(const Edit& edit);
  void finish();

 private:
  void merge_waiting();
  void merge(const Edit& edit, Row<> row);

  void begin_row(NodeId node, Row<> row);
  void begin_block(NodeId neighbor, Row<> row);
  void begin_edge(NodeId neighbor);
  void end_edge();
  void end_block();
  void end_row();

  [[noreturn]] void refuse_edge(const Edge& stored);
  [[noreturn]] void refuse_user();

  Relation relation_;
  Overlap overlap_;
  GraphView& stored_;
  RowWriter& writer_;
  Sorter<Edit>* reversed_;

  std::vector<Edit> waiting_;  ///< So that their rows are fetched together.
  std::unique_ptr<Block> no_edges_;

  NodeId node_ = none<NodeId>;
  std::uint32_t row_edges_ = 0;       ///< As stored.
  std::uint32_t restated_edges_ = 0;  ///< Stored ones that the edits named and left as they were.

  NodeId upper_ = 0;
  std::vector<Edge> block_;  ///< As stored.
  std::size_t passed_ = 0;   ///< How many of those the merge has dealt with.
  bool is_block_changed_ = false;

  NodeId neighbor_ = 0;
  std::optional<Edge> before_;
  std::optional<Edge> after_;
};

}  // namespace forage::storage
