#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "storage/format/bytes.hpp"
#include "storage/format/fingerprint.hpp"
#include "storage/ids.hpp"

// Where everything is stored. docs/format.md describes the same in prose.
namespace forage::storage {

inline constexpr std::uint32_t format_version = 1;

/// RocksDB's column families.
enum class Family : std::uint8_t {
  meta,
  ids,
  names,
  user_items,
  item_users,
  friends,
  tags,
  samplers,
  degrees,
  item_weights,
  specimens,
};
inline constexpr auto family_names =
    std::to_array<std::string_view>({"meta", "ids", "names", "user_items", "item_users", "friends",
                                     "tags", "samplers", "degrees", "item_weights", "specimens"});
template <class T>
using ByFamily = EnumArray<Family, T, family_names.size()>;

/// Those in which every key starts with a GraphId.
inline constexpr std::array graph_families{
    Family::ids,  Family::names,    Family::user_items, Family::item_users,  Family::friends,
    Family::tags, Family::samplers, Family::degrees,    Family::item_weights};

constexpr Family family_of(Relation relation) {
  using enum Family;
  return std::array{
      user_items, item_users, friends, friends, tags, tags, tags, tags}[std::to_underlying(
      relation)];
}

constexpr Family family_of(Column column) {
  return column <= Column::item_degrees ? Family::degrees : Family::item_weights;
}

/// In `ids`: → the node's number.
inline Key id_key(GraphId graph, Kind kind, const Fingerprint& text) {
  return Key(graph, kind, text.words[0], text.words[1], text.words[2]);
}

/// In `names`: → the id's text.
inline Key name_key(GraphId graph, Kind kind, NodeId node) { return Key(graph, kind, node); }

/// The upper bound of a row's last block, which is its only block unless the row is split.
inline constexpr NodeId last_block = none<NodeId>;

/// In family_of(relation): → the neighbours above the previous block's bound and up to `upper`.
/// In `samplers`, if the row is split: → that block's counts.
inline Key block_key(GraphId graph, Relation relation, NodeId node, NodeId upper) {
  return Key(graph, relation, node, upper);
}
inline NodeId node_in_block_key(std::string_view key) {
  return Key::number_in(key, sizeof(NodeId));
}
inline NodeId upper_in_block_key(std::string_view key) { return Key::number_in(key); }

// In `meta`.
inline constexpr std::string_view secret_key = "secret";
inline constexpr std::string_view last_graph_key = "last-graph";
inline constexpr std::string_view graph_prefix = "graph/";
inline std::string graph_key(std::string_view name) { return std::string(graph_prefix) += name; }
inline std::string source_key(std::string_view name) { return std::string("source/") += name; }
inline std::string imports_prefix(GraphId graph) { return std::string("import/") += Key(graph); }
inline std::string import_key(GraphId graph, std::uint64_t digest) {
  return imports_prefix(graph) += Key(digest);
}

}  // namespace forage::storage
