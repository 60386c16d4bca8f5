#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <string>
#include <vector>

#include "storage/graph_view.hpp"
#include "storage/rocks/commit.hpp"
#include "storage/write/draft.hpp"

namespace forage::storage {

/// Turns a draft's numbers for the nodes of one kind into the graph's, issuing new ones in order.
class Numbering {
 public:
  /// Raises `issued`.
  Numbering(Draft& draft, Kind kind, GraphView& stored, NodeId& issued);

  /// none<NodeId> for an id that is unknown, or forgotten by the end of the draft.
  [[nodiscard]] NodeId operator[](NodeId drafted) const { return numbers_[drafted]; }

  /// The stored nodes that the draft forgets, ascending.
  [[nodiscard]] const std::vector<NodeId>& forgotten() const { return forgotten_; }

  /// Stores the names of new nodes and erases those of forgotten ones.
  void write(GraphId graph, const std::filesystem::path& scratch_directory,
             std::uint64_t memory_bytes, Commit& commit) const;

 private:
  struct Piece;
  void number(const Piece& piece, std::span<const NodeId> stored, NodeId& issued);

  const Draft& draft_;
  Kind kind_;
  NodeId first_new_;
  std::vector<NodeId> numbers_;
  std::vector<NodeId> forgotten_;
  boost::unordered_flat_set<std::string> forgotten_ids_;
};

}  // namespace forage::storage
