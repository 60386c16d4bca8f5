#include "storage/write/row_writer.hpp"

namespace forage::storage {
namespace {

/// A row that outgrows a block is cut into pieces of about this size, which have room to grow.
/// No answer depends on where the cuts fall: draws go by rank within the whole row.
constexpr std::size_t piece_edges = block_capacity * 3 / 4;

}  // namespace

RowWriter::RowWriter(Relation relation, GraphState& state, Commit& commit, GraphChanges& changes)
    : relation_(relation), state_(state), commit_(commit), changes_(changes) {}

void RowWriter::begin_row(NodeId node, BlockCounts stored, bool is_split) {
  node_ = node;
  stored_ = counts_ = stored;
  is_split_ = is_split;
}

void RowWriter::begin_block(NodeId upper, std::span<const Edge> stored) {
  upper_ = upper;
  const BlockCounts counts = BlockCounts::of(stored);
  counts_.likes -= counts.likes;
  counts_.edges -= counts.edges;
}

void RowWriter::append(const Edge& edge) {
  edges_.push_back(edge);
  counts_.likes += edge.liked() ? 1 : 0;
  ++counts_.edges;
  if (edges_.size() == 2 * piece_edges) put_leading(piece_edges);
}

void RowWriter::end_block(bool is_changed) {
  if (is_changed) {
    if (edges_.size() > block_capacity) put_leading(edges_.size() / 2);
    // The next block takes over the range of one that empties. The last has no next, and says
    // whether the row is split, so it stays for as long as the row has any edge.
    if (edges_.empty() && (upper_ != last_block || counts_.edges == 0)) {
      erase(upper_);
    } else {
      put(upper_, edges_);
    }
  }
  edges_.clear();
}

void RowWriter::end_row() {
  if (counts_.edges == 0 && is_split_) erase(last_block);

  state_.edges[relation_] += std::uint64_t{counts_.edges} - stored_.edges;
  state_.rows[relation_] += (counts_.edges > 0 ? 1 : 0) - (stored_.edges > 0 ? 1 : 0);
  if (const auto degrees = degrees_of(relation_); degrees && counts_.likes != stored_.likes) {
    changes_.cells[*degrees].push_back({node_, counts_.likes});
  }
  if (!block_changes_.empty()) {
    changes_.rows.push_back({relation_, node_, is_split_, std::exchange(block_changes_, {})});
  }
}

void RowWriter::put_leading(std::size_t count) {
  is_split_ = true;
  put(edges_[count - 1].neighbor, std::span(edges_).first(count));
  edges_.erase(edges_.begin(), edges_.begin() + static_cast<std::ptrdiff_t>(count));
}

void RowWriter::put(NodeId upper, std::span<const Edge> edges) {
  const Key key = block_key(state_.id, relation_, node_, upper);
  encode_block(edges, is_split_, encoder_);
  commit_.put(family_of(relation_), key, encoder_.bytes());
  if (is_split_) commit_.put(Family::samplers, key, BlockCounts::of(edges).encode().bytes());
  if (!commit_.is_bulk()) {
    block_changes_.push_back({upper, Block::make(relation_, edges, encoder_.bytes())});
  }
}

void RowWriter::erase(NodeId upper) {
  const Key key = block_key(state_.id, relation_, node_, upper);
  commit_.erase(family_of(relation_), key);
  if (is_split_) commit_.erase(Family::samplers, key);
  if (upper == last_block) is_split_ = false;
  if (!commit_.is_bulk()) block_changes_.push_back({upper, nullptr});
}

}  // namespace forage::storage
