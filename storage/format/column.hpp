#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <span>

#include "storage/ids.hpp"
#include "storage/rocks/commit.hpp"
#include "storage/rocks/snapshot.hpp"

// A column is stored as pages, which load 25 times as fast as a key for each node would. Rewriting
// pages in every transaction would halve the write rate, so changes go to a log, which is folded
// into the pages when it has grown.
namespace forage::storage {

/// One node's value in a column. A node that was never set has bits 0.
struct Cell {
  NodeId node = 0;
  std::uint64_t bits = 0;
};

/// Item weights are stored relative to 1, so that bits 0 mean the default.
constexpr std::uint64_t weight_to_bits(double weight) {
  return std::bit_cast<std::uint64_t>(weight) ^ std::bit_cast<std::uint64_t>(1.0);
}
constexpr double bits_to_weight(std::uint64_t bits) {
  return std::bit_cast<double>(bits ^ std::bit_cast<std::uint64_t>(1.0));
}

/// The size of a column's log.
struct ColumnLog {
  std::uint32_t records = 0;
  std::uint64_t cells = 0;
};

/// Hands over the cells that were ever set, some at a time. A later one overrides an earlier one.
void read_column(const Snapshot& snapshot, GraphId graph, Column column,
                 const std::function<void(std::span<const Cell>)>& visit);

/// Stores `cells`, of a column with `nodes` nodes; a later one overrides an earlier one.
void write_column(const Snapshot& snapshot, GraphId graph, Column column, NodeId nodes,
                  std::span<const Cell> cells, ColumnLog& log, Commit& commit);

}  // namespace forage::storage
