#pragma once

#include <bit>
#include <cstdint>
#include <map>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "engine/fields.hpp"
#include "net/wire/messages.hpp"

// How the structs map to forage.capnp. The schema is consulted once, by name, for where each field
// lives; after that the codec is as quick as generated accessors, where Cap'n Proto's dynamic API
// would search the schema at every field.
namespace forage::net {

static_assert(std::endian::native == std::endian::little);

struct Slot {
  std::uint32_t offset = 0;        ///< In the struct that holds it: bits, or a pointer's index.
  std::uint64_t default_bits = 0;  ///< A scalar is stored XOR these.
  std::uint16_t tag = 0;           ///< What selects it in a union.
  bool group = false;              ///< Its parts live in the struct that holds it.

  // Of a struct
  std::uint16_t data_words = 0;
  std::uint16_t pointers = 0;
  std::uint32_t tag_offset = 0;

  /// A struct's fields or a union's cases, in C++'s order; a list's element; an optional's value.
  std::vector<Slot> parts{};
};

/// Both fail, naming the field, if the schema and the structs differ in a name or a type.
[[nodiscard]] const Slot& call_slots();
[[nodiscard]] const Slot& reply_slots();

/// Lives among a struct's data, not behind a pointer.
template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, Time> ||
                 std::is_same_v<T, Duration>;

/// A union of `none` and `value`. Any other optional is a pointer that may be null.
template <class T>
concept OptionalScalar = InstanceOf<T, std::optional> && Scalar<typename T::value_type>;

template <class T>
concept Sequence = InstanceOf<T, std::vector> || InstanceOf<T, std::map>;

template <class T>
concept Record = Described<T> || InstanceOf<T, std::pair> || InstanceOf<T, std::variant>;

template <Scalar T>
inline constexpr unsigned width_bits = std::is_enum_v<T> ? 16 : 8 * sizeof(T);
template <>
inline constexpr unsigned width_bits<bool> = 1;

template <class Container>
struct ElementOf : std::type_identity<typename Container::value_type> {};
template <class Key, class Value>
struct ElementOf<std::map<Key, Value>> : std::type_identity<std::pair<Key, Value>> {};

/// Like for_each_field(), but inherited fields are one part called `base`, so that the schema lists
/// them once. A struct that adds nothing to its base is that base.
template <class Struct, class Visit>
void for_each_part(Struct& object, Visit visit) {
  namespace describe = boost::describe;
  using Plain = std::remove_const_t<Struct>;
  if constexpr (InstanceOf<Plain, std::pair>) {
    visit("key", object.first);
    visit("value", object.second);
  } else if constexpr (using Bases = describe::describe_bases<Plain, describe::mod_public>;
                       boost::mp11::mp_empty<Bases>::value) {
    for_each_field(object, visit);
  } else {
    using Base = boost::mp11::mp_front<Bases>::type;
    using Own = describe::describe_members<Plain, describe::mod_public>;
    std::conditional_t<std::is_const_v<Struct>, const Base, Base>& base = object;
    if constexpr (boost::mp11::mp_empty<Own>::value) {
      for_each_part(base, visit);
    } else {
      visit("base", base);
      boost::mp11::mp_for_each<Own>([&](auto own) { visit(own.name, object.*own.pointer); });
    }
  }
}

}  // namespace forage::net
