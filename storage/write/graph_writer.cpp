#include "storage/write/graph_writer.hpp"

#include "storage/write/row_merge.hpp"

namespace forage::storage {
namespace {

Edit removal(NodeId node, NodeId neighbor) {
  return {.node = node, .neighbor = neighbor, .action = Edit::Action::remove};
}

}  // namespace

GraphWriter::GraphWriter(const Workplace& workplace, Draft& draft, ShareDone progress)
    : at_(workplace),
      draft_(draft),
      numbers_{Numbering(draft, Kind::user, at_.stored, at_.state.issued[Kind::user]),
               Numbering(draft, Kind::item, at_.stored, at_.state.issued[Kind::item]),
               Numbering(draft, Kind::tag, at_.stored, at_.state.issued[Kind::tag])},
      progress_(std::move(progress)) {
  // An edit is handled three times: sorted, merged, and merged in the other direction.
  for (const auto& edits : draft.edits_) expected_steps_ += 3 * edits.size();
}

void GraphWriter::write(Overlap overlap) {
  for (const Relation forward : forward_relations) {
    Sorter<Edit> edits = sorter();
    push_removals(forward, edits);
    push_drafted(forward, edits);
    if (edits.size() == 0) continue;
    Sorter<Edit> reversed = sorter();
    merge(forward, forward == Relation::user_items ? overlap : Overlap::accumulate, edits,
          &reversed);
    merge(reverse(forward), Overlap::accumulate, reversed, nullptr);
  }
  for (const Kind kind : kinds) {
    numbers_[kind].write(at_.state.id, at_.scratch_directory, at_.memory_bytes / 2, at_.commit);
    at_.changes.forgotten[kind] = numbers_[kind].forgotten();
  }
  write_columns();
}

Sorter<Edit> GraphWriter::sorter() const { return {at_.scratch_directory, at_.memory_bytes / 3}; }

void GraphWriter::push_removals(Relation forward, Sorter<Edit>& edits) {
  for (const Relation relation : {forward, reverse(forward)}) {
    for (const NodeId node : numbers_[owner(relation)].forgotten()) {
      push_removals_of(relation, node, edits);
    }
  }
  for (const auto& [drafted, position] : draft_.edits(forward).cleared) {
    const NodeId node = numbers_[owner(forward)][drafted];
    if (node < at_.stored.state().issued[owner(forward)]) push_removals_of(forward, node, edits);
  }
  if (forward == Relation::user_items && draft_.expiry_) push_expired(*draft_.expiry_, edits);
}

void GraphWriter::push_removals_of(Relation relation, NodeId node, Sorter<Edit>& edits) {
  constexpr std::uint64_t page = 16'384;
  std::vector<Edge> edges;
  for (std::uint64_t first = 0; first == 0 || edges.size() == page; first += page) {
    at_.stored.edges(Link{relation}, node, edges, first, page);
    at_.stored.let_go();
    for (const Edge& edge : edges) {
      edits.push(is_forward(relation) ? removal(node, edge.neighbor)
                                      : removal(edge.neighbor, node));
    }
  }
}

void GraphWriter::push_expired(Seconds before, Sorter<Edit>& edits) const {
  std::vector<Edge> edges;
  at_.snapshot.scan(Family::user_items, Key(at_.state.id), [&](auto key, auto block) {
    edges.clear();
    decode_block(block, edges);
    for (const Edge& edge : edges) {
      if (edge.time == undated || edge.time >= before) continue;
      edits.push(removal(node_in_block_key(key), edge.neighbor));
    }
  });
}

void GraphWriter::push_drafted(Relation forward, Sorter<Edit>& edits) {
  const Draft::Edits& drafted = draft_.edits(forward);
  const Numbering& nodes = numbers_[owner(forward)];
  const Numbering& neighbors = numbers_[owner(reverse(forward))];
  Spool::Reader reader(drafted.spool);
  for (std::uint64_t position = 0; !reader.done(); ++position, step()) {
    auto edit = reader.pop<Edit>();
    if (!drafted.cleared.empty()) {
      const auto clearing = drafted.cleared.find(edit.node);
      if (clearing != drafted.cleared.end() && position < clearing->second) continue;
    }
    edit.node = nodes[edit.node];
    edit.neighbor = neighbors[edit.neighbor];
    if (edit.node != none<NodeId> && edit.neighbor != none<NodeId>) edits.push(edit);
  }
}

void GraphWriter::merge(Relation relation, Overlap overlap, Sorter<Edit>& edits,
                        Sorter<Edit>* reversed) {
  RowWriter writer(relation, at_.state, at_.commit, at_.changes);
  RowMerge rows(relation, overlap, at_.stored, writer, reversed);
  edits.drain([&](const Edit& edit) {
    rows.push(edit);
    step();
  });
  rows.finish();
}

void GraphWriter::write_columns() {
  const Numbering& items = numbers_[Kind::item];
  double& ceiling = at_.state.item_weight_ceiling;
  for (const Cell& cell : draft_.cells_[Column::item_weights]) {
    ceiling = std::max({ceiling, 1.0, bits_to_weight(cell.bits)});
  }
  for (const Column column : {Column::item_weights, Column::hidden_items}) {
    std::vector<Cell>& cells = at_.changes.cells[column] = std::move(draft_.cells_[column]);
    for (Cell& cell : cells) cell.node = items[cell.node];
    std::erase_if(cells, [](const Cell& cell) { return cell.node == none<NodeId>; });
    for (const NodeId item : items.forgotten()) cells.push_back({.node = item});
  }
  for (const Column column : columns) {
    write_column(at_.snapshot, at_.state.id, column, at_.state.issued[owner(column)],
                 at_.changes.cells[column], at_.state.logs[column], at_.commit);
  }
}

void GraphWriter::step() {
  constexpr std::uint64_t steps_per_report = 1 << 16;
  if (++steps_ % steps_per_report != 0 || !progress_) return;
  progress_(static_cast<double>(steps_) / static_cast<double>(std::max(steps_, expected_steps_)));
}

}  // namespace forage::storage
