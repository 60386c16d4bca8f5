#include "storage/check.hpp"

#include <bit>
#include <vector>

#include "storage/mix.hpp"

namespace forage::storage {
namespace {

/// Two sets that are stored in different orders are compared by the sums of their members' hashes.
using Digest = std::uint64_t;

Digest digest(std::string_view key, std::string_view value) {
  return mix(std::hash<std::string_view>{}(key), std::hash<std::string_view>{}(value));
}

class GraphCheck {
 public:
  GraphCheck(const Snapshot& snapshot, const Fingerprinter& fingerprinter, std::string_view name,
             const GraphState& state)
      : snapshot_(snapshot), fingerprinter_(fingerprinter), name_(name), state_(state) {}

  void run() {
    for (const Kind kind : kinds) check_ids(kind);
    for (const Relation forward : forward_relations) {
      expect(check_rows(forward) == check_rows(reverse(forward)),
             "the two directions of its edges disagree");
    }
    for (const Column column : {Column::item_weights, Column::hidden_items}) {
      for_each_cell(column, [](const Cell&) {});
    }
  }

 private:
  /// How far the scan of a relation has come.
  struct Scan {
    Relation relation;
    std::vector<std::uint32_t> degrees;
    std::uint64_t rows = 0;
    std::uint64_t edges = 0;
    Digest edge_digest = 0;
    Digest sampler_digest = 0;
    NodeId node = none<NodeId>;
    NodeId upper = last_block;
  };

  void expect(bool holds, std::string_view otherwise) const {
    if (holds) return;
    fail(Code::corrupt, "graph {} is damaged: {}; restore a backup", quote(name_), otherwise);
  }

  [[nodiscard]] bool is_named(Kind kind, NodeId node) const {
    return node < named_[kind].size() && named_[kind][node];
  }

  [[nodiscard]] Digest digest_of(Family family, const Key& prefix) const {
    Digest sum = 0;
    snapshot_.scan(family, prefix, [&](auto key, auto value) { sum += digest(key, value); });
    return sum;
  }

  void for_each_cell(Column column, auto visit) const {
    read_column(snapshot_, state_.id, column, [&](std::span<const Cell> cells) {
      for (const Cell& cell : cells) {
        expect(cell.node < state_.issued[owner(column)], "a value belongs to no node");
        visit(cell);
      }
    });
  }

  void check_ids(Kind kind) {
    named_[kind].resize(state_.issued[kind]);
    Digest expected = 0;
    snapshot_.scan(Family::names, Key(state_.id, kind), [&](auto key, auto text) {
      const NodeId node = Key::number_in(key);
      expect(node < state_.issued[kind], "a name belongs to no node");
      named_[kind][node] = true;
      expected +=
          digest(id_key(state_.id, kind, fingerprinter_(text)), Encoder().varint(node).bytes());
    });
    expect(digest_of(Family::ids, Key(state_.id, kind)) == expected, "its ids and names disagree");
  }

  Digest check_rows(Relation relation) {
    Scan scan{.relation = relation, .degrees = std::vector(state_.issued[owner(relation)], 0U)};
    const Key prefix(state_.id, relation);
    snapshot_.scan(family_of(relation), prefix,
                   [&](auto key, auto block) { check_block(key, block, scan); });
    expect(scan.upper == last_block, "a row lacks its last block");
    expect(scan.rows == state_.rows[relation] && scan.edges == state_.edges[relation],
           "its counts disagree with its rows");
    expect(digest_of(Family::samplers, prefix) == scan.sampler_digest,
           "its samplers disagree with its rows");

    if (const auto column = degrees_of(relation)) {
      std::vector<std::uint32_t> stored(scan.degrees.size());
      for_each_cell(*column, [&](const Cell& cell) { stored[cell.node] = cell.bits; });
      expect(stored == scan.degrees, "its degrees disagree with its rows");
    }
    return scan.edge_digest;
  }

  void check_block(std::string_view key, std::string_view block, Scan& scan) {
    const NodeId node = node_in_block_key(key);
    const NodeId upper = upper_in_block_key(key);
    const bool is_first = node != scan.node;
    expect(is_named(owner(scan.relation), node), "a row belongs to no node");
    expect(is_first == (scan.upper == last_block), "a row lacks its last block");
    expect(is_split(block) || (is_first && upper == last_block),
           "a split row passes for a whole one");

    edges_.clear();
    decode_block(block, edges_);
    const bool forward = is_forward(scan.relation);
    for (NodeId lowest = is_first ? 0 : scan.upper + 1; const Edge& edge : edges_) {
      expect(lowest <= edge.neighbor && edge.neighbor <= upper, "a row is out of order");
      expect(is_named(owner(reverse(scan.relation)), edge.neighbor), "an edge leads to no node");
      lowest = edge.neighbor + 1;
      scan.edge_digest += mix(forward ? node : edge.neighbor, forward ? edge.neighbor : node,
                              std::bit_cast<std::uint64_t>(edge.weight + 0.0),
                              static_cast<std::uint64_t>(edge.time));
    }

    const BlockCounts counts = BlockCounts::of(edges_);
    if (is_split(block)) scan.sampler_digest += digest(key, counts.encode().bytes());
    scan.degrees[node] += counts.likes;
    scan.edges += counts.edges;
    scan.rows += is_first ? 1 : 0;
    scan.node = node;
    scan.upper = upper;
  }

  const Snapshot& snapshot_;
  const Fingerprinter& fingerprinter_;
  std::string_view name_;
  const GraphState& state_;
  ByKind<std::vector<bool>> named_;
  std::vector<Edge> edges_;
};

}  // namespace

std::uint64_t check_graphs(const Store& store) {
  store.key_values().verify_checksums();
  const auto snapshot = store.snapshot();
  std::uint64_t edges = 0;
  for (const auto& [name, state] : read_graphs(*snapshot)) {
    GraphCheck(*snapshot, store.fingerprinter(), name, state).run();
    edges += state.edges[Relation::user_items];
  }
  return edges;
}

}  // namespace forage::storage
