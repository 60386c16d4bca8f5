#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>

namespace forage {

// Dense numbers, issued per graph and kind in the order that ids are first seen, and never reused.
// Users never see them.
enum class UserId : std::uint32_t {};
enum class ItemId : std::uint32_t {};
enum class TagId : std::uint32_t {};
enum class GraphId : std::uint32_t {};

/// A node of any kind, in code that treats all kinds alike.
using NodeId = std::uint32_t;

template <class Id>
inline constexpr Id none{std::numeric_limits<NodeId>::max()};

template <class Id>
constexpr NodeId number(Id id) {
  return static_cast<NodeId>(id);
}

}  // namespace forage

namespace forage::storage {

enum class Kind : std::uint8_t { user, item, tag };
inline constexpr std::array kinds{Kind::user, Kind::item, Kind::tag};

/// One direction of one kind of edge. Each even one is followed by its reverse.
enum class Relation : std::uint8_t {
  user_items,
  item_users,
  friends,
  admirers,
  item_tags,
  tagged_items,
  user_tags,
  tagged_users,
};
inline constexpr std::size_t relation_count = 8;
inline constexpr std::array forward_relations{Relation::user_items, Relation::friends,
                                              Relation::item_tags, Relation::user_tags};

constexpr bool is_forward(Relation relation) { return std::to_underlying(relation) % 2 == 0; }

constexpr Relation reverse(Relation relation) {
  return static_cast<Relation>(std::to_underlying(relation) ^ 1U);
}

/// The kind of node that owns a row of `relation`.
constexpr Kind owner(Relation relation) {
  using enum Kind;
  return std::array{user, item, user, user, item, tag, user, tag}[std::to_underlying(relation)];
}

/// A value for each node, which scoring reads too often to keep in rows.
enum class Column : std::uint8_t { user_degrees, item_degrees, item_weights, hidden_items };
inline constexpr std::array columns{Column::user_degrees, Column::item_degrees,
                                    Column::item_weights, Column::hidden_items};

constexpr Kind owner(Column column) {
  return column == Column::user_degrees ? Kind::user : Kind::item;
}

/// The column that counts the likes in each row of `relation`, if one does.
constexpr std::optional<Column> degrees_of(Relation relation) {
  if (relation == Relation::user_items) return Column::user_degrees;
  if (relation == Relation::item_users) return Column::item_degrees;
  return std::nullopt;
}

/// An array with one element for each value of an enumeration.
template <class Enum, class T, std::size_t Size>
struct EnumArray : std::array<T, Size> {
  constexpr T& operator[](Enum key) { return this->data()[std::to_underlying(key)]; }
  constexpr const T& operator[](Enum key) const { return this->data()[std::to_underlying(key)]; }
};
template <class T>
using ByKind = EnumArray<Kind, T, kinds.size()>;
template <class T>
using ByRelation = EnumArray<Relation, T, relation_count>;
template <class T>
using ByColumn = EnumArray<Column, T, columns.size()>;

/// A Kind, with the type of its ids.
template <class Id = NodeId>
struct Nodes {
  Kind kind;
};

/// A Relation, with the types of the ids at its ends.
template <class From = NodeId, class To = NodeId>
struct Link {
  Relation relation;
};

}  // namespace forage::storage

namespace forage {

inline constexpr storage::Nodes<UserId> all_users{storage::Kind::user};
inline constexpr storage::Nodes<ItemId> all_items{storage::Kind::item};
inline constexpr storage::Nodes<TagId> all_tags{storage::Kind::tag};

inline constexpr storage::Link<UserId, ItemId> items_of_user{storage::Relation::user_items};
inline constexpr storage::Link<ItemId, UserId> users_of_item{storage::Relation::item_users};
inline constexpr storage::Link<UserId, UserId> friends_of_user{storage::Relation::friends};
inline constexpr storage::Link<ItemId, TagId> tags_of_item{storage::Relation::item_tags};
inline constexpr storage::Link<TagId, ItemId> items_of_tag{storage::Relation::tagged_items};
inline constexpr storage::Link<UserId, TagId> tags_of_user{storage::Relation::user_tags};
inline constexpr storage::Link<TagId, UserId> users_of_tag{storage::Relation::tagged_users};

}  // namespace forage
