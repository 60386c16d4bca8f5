#include "storage/format/column.hpp"

#include <algorithm>
#include <ranges>
#include <vector>

namespace forage::storage {
namespace {

constexpr NodeId page_nodes = 4096;

enum class Part : std::uint8_t { page, log };

// A page and a log record have one form: pairs of a step in node number and the bits.
Encoder encode(std::span<const Cell> cells) {
  Encoder out;
  std::int64_t node = 0;
  for (const Cell& cell : cells) {
    out.varint(zigzag(cell.node - std::exchange(node, cell.node))).varint(cell.bits);
  }
  return out;
}

void decode(std::string_view bytes, std::vector<Cell>& cells) {
  std::int64_t node = 0;
  for (Decoder in(bytes); !in.done();) {
    node += unzigzag(in.varint());
    cells.push_back({.node = static_cast<NodeId>(node), .bits = in.varint()});
  }
}

/// Whether reading the log has come to cost a fair part of reading the pages.
bool is_long(const ColumnLog& log, NodeId nodes) {
  constexpr std::uint64_t cells_per_key = 16;
  return log.cells + cells_per_key * log.records > std::max(page_nodes, nodes / 4);
}

/// Sorts by node, and keeps the last cell of each unless it is the default.
void settle(std::vector<Cell>& cells) {
  std::ranges::reverse(cells);
  std::ranges::stable_sort(cells, {}, &Cell::node);
  cells.erase(std::ranges::unique(cells, {}, &Cell::node).begin(), cells.end());
  std::erase_if(cells, [](const Cell& cell) { return cell.bits == 0; });
}

void fold(const Snapshot& snapshot, GraphId graph, Column column, std::span<const Cell> newest,
          Commit& commit) {
  const Family family = family_of(column);
  std::vector<Cell> changes;
  snapshot.scan(family, Key(graph, column, Part::log),
                [&](std::string_view, std::string_view record) { decode(record, changes); });
  changes.append_range(newest);

  const auto page_of = [](const Cell& cell) { return cell.node / page_nodes; };
  const auto same_page = [&](const Cell& a, const Cell& b) { return page_of(a) == page_of(b); };
  std::ranges::stable_sort(changes, {}, page_of);
  for (const auto page_changes : changes | std::views::chunk_by(same_page)) {
    const Key key(graph, column, Part::page, page_of(page_changes.front()));
    std::vector<Cell> page;
    decode(snapshot.get(family, key).value_or(""), page);
    page.append_range(page_changes);
    settle(page);
    commit.put(family, key, encode(page).bytes());
  }
}

}  // namespace

void read_column(const Snapshot& snapshot, GraphId graph, Column column,
                 const std::function<void(std::span<const Cell>)>& visit) {
  std::vector<Cell> cells;
  snapshot.scan(family_of(column), Key(graph, column),
                [&](std::string_view, std::string_view part) {
                  cells.clear();
                  decode(part, cells);
                  visit(cells);
                });
}

void write_column(const Snapshot& snapshot, GraphId graph, Column column, NodeId nodes,
                  std::span<const Cell> cells, ColumnLog& log, Commit& commit) {
  if (cells.empty()) return;
  const Family family = family_of(column);
  const ColumnLog longer{.records = log.records + 1, .cells = log.cells + cells.size()};
  if (!is_long(longer, nodes)) {
    commit.put(family, Key(graph, column, Part::log, log.records), encode(cells).bytes());
    log = longer;
    return;
  }
  fold(snapshot, graph, column, cells, commit);
  for (std::uint32_t record = 0; record < log.records; ++record) {
    commit.erase(family, Key(graph, column, Part::log, record));
  }
  log = {};
}

}  // namespace forage::storage
