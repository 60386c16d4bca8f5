#include "storage/write/row_merge.hpp"

#include <algorithm>

namespace forage::storage {
namespace {

std::optional<Edge> edited(const std::optional<Edge>& edge, const Edit& edit) {
  using enum Edit::Action;
  if (edit.action == remove) return std::nullopt;
  Edge result{.neighbor = edit.neighbor, .weight = edit.weight, .time = edit.time};
  if (edge && edit.action == add) result.weight += edge->weight;
  if (edge && edit.action != copy) result.time = std::max(result.time, edge->time);
  return result;
}

}  // namespace

RowMerge::RowMerge(Relation relation, Overlap overlap, GraphView& stored, RowWriter& writer,
                   Sorter<Edit>* reversed)
    : relation_(relation),
      overlap_(overlap),
      stored_(stored),
      writer_(writer),
      reversed_(reversed),
      no_edges_(Block::empty()) {}

void RowMerge::push(const Edit& edit) {
  constexpr std::size_t fetched_together = 1024;
  waiting_.push_back(edit);
  if (waiting_.size() == fetched_together) merge_waiting();
}

void RowMerge::finish() {
  merge_waiting();
  if (node_ != none<NodeId>) end_row();
}

void RowMerge::merge_waiting() {
  // New nodes have the highest numbers, so they come last; there is nothing to read for them.
  const NodeId first_new = stored_.state().issued[owner(relation_)];
  std::vector<NodeId> nodes;
  for (const Edit& edit : waiting_) {
    if (edit.node < first_new) nodes.push_back(edit.node);
  }
  std::vector rows(waiting_.size(), Row<>(no_edges_->handle()));
  stored_.rows(Link{relation_}, nodes, rows);
  for (const auto& [edit, row] : std::views::zip(waiting_, rows)) {
    if (Tower* tower = row.tower()) stored_.need(*tower, tower->floor_of_neighbor(edit.neighbor));
  }
  stored_.load_needed();

  for (std::size_t i = 0; i < waiting_.size(); ++i) {
    constexpr std::size_t ahead = 4;
    if (i + ahead < nodes.size()) rows[i + ahead].prefetch();
    merge(waiting_[i], rows[i]);
  }
  waiting_.clear();
  stored_.let_go();
}

void RowMerge::merge(const Edit& edit, Row<> row) {
  if (edit.node != node_) {
    if (node_ != none<NodeId>) end_row();
    begin_row(edit.node, row);
    begin_block(edit.neighbor, row);
    begin_edge(edit.neighbor);
  } else if (edit.neighbor > upper_) {
    end_block();
    begin_block(edit.neighbor, row);
    begin_edge(edit.neighbor);
  } else if (edit.neighbor != neighbor_) {
    end_edge();
    begin_edge(edit.neighbor);
  }
  after_ = edited(after_, edit);
}

void RowMerge::begin_row(NodeId node, Row<> row) {
  node_ = node;
  row_edges_ = row.counts().edges;
  restated_edges_ = 0;
  writer_.begin_row(node, row.counts(), row.tower() != nullptr);
}

void RowMerge::begin_block(NodeId neighbor, Row<> row) {
  const Tower* tower = row.tower();
  const std::uint32_t floor = tower != nullptr ? tower->floor_of_neighbor(neighbor) : 0;
  upper_ = tower != nullptr ? tower->floor(floor).upper : last_block;
  block_.clear();
  decode_block(row.block(floor)->encoded(), block_);
  passed_ = 0;
  is_block_changed_ = false;
  writer_.begin_block(upper_, block_);
}

void RowMerge::begin_edge(NodeId neighbor) {
  neighbor_ = neighbor;
  before_.reset();
  for (; passed_ < block_.size() && block_[passed_].neighbor <= neighbor; ++passed_) {
    if (block_[passed_].neighbor == neighbor) {
      before_ = block_[passed_];
    } else {
      writer_.append(block_[passed_]);
    }
  }
  after_ = overlap_ == Overlap::accumulate ? before_ : std::nullopt;
}

void RowMerge::end_edge() {
  if (overlap_ == Overlap::replace && before_ && after_) {
    after_->time = std::max(after_->time, before_->time);
  }
  if (after_) writer_.append(*after_);
  if (after_ == before_) {
    ++restated_edges_;
    return;
  }

  if (overlap_ == Overlap::refuse_users && row_edges_ > 0) refuse_user();
  if (overlap_ == Overlap::refuse && before_) refuse_edge(*before_);
  is_block_changed_ = true;
  if (reversed_ == nullptr) return;
  const Edge edge = after_.value_or(Edge{});
  reversed_->push({.node = neighbor_,
                   .neighbor = node_,
                   .weight = edge.weight,
                   .time = edge.time,
                   .action = after_ ? Edit::Action::copy : Edit::Action::remove});
}

void RowMerge::end_block() {
  end_edge();
  for (const Edge& edge : std::span(block_).subspan(passed_)) writer_.append(edge);
  writer_.end_block(is_block_changed_);
}

void RowMerge::end_row() {
  end_block();
  if (overlap_ == Overlap::refuse_users && restated_edges_ < row_edges_) refuse_user();
  writer_.end_row();
}

void RowMerge::refuse_edge(const Edge& stored) {
  fail(Code::invalid,
       "user {} already has item {}, with {}; --accumulate adds the file's weights to the stored "
       "ones, and --replace overwrites them",
       quote(stored_.names(Nodes{Kind::user}, {&node_, 1}).front()),
       quote(stored_.names(Nodes{Kind::item}, {&neighbor_, 1}).front()),
       stored.weight != after_->weight ? "another weight" : "another time");
}

void RowMerge::refuse_user() {
  fail(
      Code::invalid,
      "baskets are numbered by line, and user {} already has other edges; --user-prefix keeps this "
      "file's baskets apart",
      quote(stored_.names(Nodes{Kind::user}, {&node_, 1}).front()));
}

}  // namespace forage::storage
