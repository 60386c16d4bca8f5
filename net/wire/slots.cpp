#include "net/wire/slots.hpp"

#include <capnp/schema.h>

#include <array>
#include <cctype>
#include <string>

#include "forage.capnp.h"
#include "storage/failure.hpp"

namespace forage::net {
namespace {

using Kind = capnp::schema::Type::Which;

std::string camel_case(std::string_view name) {
  std::string camel;
  for (bool raise = false; const char letter : name) {
    const bool separator = letter == '_' || letter == '-';
    if (!separator) camel += raise ? static_cast<char>(std::toupper(letter)) : letter;
    raise = separator;
  }
  return camel;
}

/// A place in the schema, and the slot that is being filled from it.
struct Place {
  capnp::Type type;
  std::string path;
  Slot* slot;

  void require(bool agreed) const {
    if (!agreed) fail(Code::invalid, "forage.capnp and the structs disagree at {}", path);
  }

  [[nodiscard]] Place element() const {
    require(type.isList());
    return {type.asList().getElementType(), path, &slot->parts.emplace_back()};
  }

  [[nodiscard]] Place field(std::string_view name, unsigned width) const {
    require(type.isStruct());
    Place part{.path = path + '.' + camel_case(name), .slot = &slot->parts.emplace_back()};
    KJ_IF_MAYBE (found, type.asStruct().findFieldByName(camel_case(name).c_str())) {
      const auto field = found->getProto();
      part.type = found->getType();
      part.slot->tag = field.getDiscriminantValue();
      part.slot->group = field.isGroup();
      if (field.isSlot()) {
        part.slot->offset = field.getSlot().getOffset() * width;
        part.slot->default_bits = bits_of(field.getSlot().getDefaultValue());
      }
    }
    part.require(!part.type.isVoid());
    return part;
  }

  /// After its fields, of which the schema has `unbound` more than the struct.
  void close_struct(std::size_t unbound = 0) const {
    require(type.isStruct() && type.asStruct().getFields().size() == slot->parts.size() + unbound);
    const auto shape = type.asStruct().getProto().getStruct();
    slot->data_words = shape.getDataWordCount();
    slot->pointers = shape.getPointerCount();
    slot->tag_offset = shape.getDiscriminantOffset() * 16;
  }

  void require_enumerants(const std::vector<std::string>& names) const {
    require(type.isEnum() && type.asEnum().getEnumerants().size() == names.size());
    for (const auto enumerant : type.asEnum().getEnumerants()) {
      require(enumerant.getProto().getName().cStr() == camel_case(names[enumerant.getOrdinal()]));
    }
  }

  static std::uint64_t bits_of(capnp::schema::Value::Reader value) {
    if (value.isBool()) return value.getBool() ? 1 : 0;
    if (value.isEnum()) return value.getEnum();
    if (value.isUint32()) return value.getUint32();
    if (value.isUint64()) return value.getUint64();
    if (value.isInt64()) return static_cast<std::uint64_t>(value.getInt64());
    return value.isFloat64() ? std::bit_cast<std::uint64_t>(value.getFloat64()) : 0;
  }
};

template <class T>
constexpr Kind kind_of() {
  if (std::is_same_v<T, std::string>) return Kind::TEXT;
  if (std::is_same_v<T, bool>) return Kind::BOOL;
  if (std::is_same_v<T, std::uint32_t>) return Kind::UINT32;
  if (std::is_same_v<T, std::uint64_t>) return Kind::UINT64;
  if (std::is_same_v<T, Time>) return Kind::INT64;
  if (std::is_same_v<T, double> || std::is_same_v<T, Duration>) return Kind::FLOAT64;
  return Kind::VOID;
}

template <class... Cases>
constexpr auto case_names(std::type_identity<std::variant<Cases...>>) {
  return std::array{Cases::name...};
}
constexpr auto case_names(std::type_identity<Answer>) {
  return case_names(std::type_identity<Request>{});
}
constexpr auto case_names(std::type_identity<Call::Body>) {
  return std::array{"hello", "request", "import_begin", "import_rows", "import_end"};
}
constexpr auto case_names(std::type_identity<Reply::Body>) {
  return std::array{"error", "hello", "answer", "accepted", "imported"};
}

template <class T>
void locate(const Place& place);

template <class T>
void locate_field(const Place& parent, std::string_view name) {
  if constexpr (Scalar<T>) {
    locate<T>(parent.field(name, width_bits<T>));
  } else {
    locate<T>(parent.field(name, 1));
  }
}

template <class T>
void locate(const Place& place) {
  if constexpr (std::is_enum_v<T>) {
    place.require_enumerants(enum_names<T>());
  } else if constexpr (OptionalScalar<T>) {
    locate_field<typename T::value_type>(place, "value");
    place.close_struct(1);
    place.require(place.slot->group && place.slot->parts.front().tag == 1);
  } else if constexpr (InstanceOf<T, std::optional>) {
    locate<typename T::value_type>(place);
  } else if constexpr (Sequence<T>) {
    locate<typename ElementOf<T>::type>(place.element());
  } else if constexpr (InstanceOf<T, std::variant>) {
    constexpr auto names = case_names(std::type_identity<T>{});
    for_each_alternative<T>([&]<class Case>(std::type_identity<Case>) {
      locate_field<Case>(place, names[place.slot->parts.size()]);
    });
    place.close_struct();
  } else if constexpr (Record<T>) {
    T record{};
    for_each_part(
        record, [&]<class Part>(std::string_view name, Part&) { locate_field<Part>(place, name); });
    place.close_struct();
  } else {
    static_assert(kind_of<T>() != Kind::VOID, "this type has no form on the wire");
    place.require(place.type.which() == kind_of<T>());
  }
}

template <class Message, class Generated>
Slot slots_of(const char* name) {
  Slot root;
  locate<Message>({capnp::Schema::from<Generated>(), name, &root});
  return root;
}

}  // namespace

const Slot& call_slots() {
  static const Slot slots = slots_of<Call, schema::Call>("Call");
  return slots;
}

const Slot& reply_slots() {
  static const Slot slots = slots_of<Reply, schema::Reply>("Reply");
  return slots;
}

}  // namespace forage::net
