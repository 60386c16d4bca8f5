#include "engine/fields.hpp"
#include "engine/json/codec.hpp"
#include "engine/json/document.hpp"

namespace forage::json {
namespace {

template <class T>
void append(std::string& out, const T& value);

template <class Struct>
void append_members(std::string& out, const Struct& object) {
  constexpr bool writes_null = requires { requires Struct::writes_null; };
  for_each_field(object, [&]<class T>(std::string_view name, const T& field) {
    if constexpr (InstanceOf<T, std::optional> && !writes_null) {
      if (!field) return;
    }
    append_key(out, name);
    append(out, field);
  });
}

/// A Request or a Change, with its name under `tag`.
void append_tagged(std::string& out, std::string_view tag, const auto& variant) {
  out += '{';
  append_key(out, tag);
  std::visit(
      [&](const auto& alternative) {
        append_string(out, alternative.name);
        append_members(out, alternative);
      },
      variant);
  out += '}';
}

void append_list(std::string& out, const auto& list) {
  out += '[';
  for (const auto& element : list) {
    if (!out.ends_with('[')) out += ',';
    append(out, element);
  }
  out += ']';
}

template <class T>
void append_object(std::string& out, const T& object) {
  out += '{';
  if constexpr (Described<T>) {
    append_members(out, object);
  } else {
    for (const auto& [key, value] : object) {
      append_key(out, key);
      append(out, value);
    }
  }
  out += '}';
}

template <class T>
void append(std::string& out, const T& value) {
  if constexpr (std::same_as<T, bool>) {
    out += value ? "true" : "false";
  } else if constexpr (std::integral<T>) {
    out += std::to_string(value);
  } else if constexpr (std::floating_point<T>) {
    append_number(out, value);
  } else if constexpr (std::same_as<T, std::string>) {
    append_string(out, value);
  } else if constexpr (std::same_as<T, Code>) {
    append_string(out, boost::describe::enum_to_string(value, ""));  // Never a flag, so no hyphen.
  } else if constexpr (std::is_enum_v<T>) {
    append_string(out, enum_name(value));
  } else if constexpr (std::same_as<T, Time>) {
    append(out, value.time_since_epoch().count());
  } else if constexpr (std::same_as<T, Duration>) {
    append_number(out, value.count());
  } else if constexpr (InstanceOf<T, std::optional>) {
    value ? append(out, *value) : void(out += "null");
  } else if constexpr (InstanceOf<T, std::vector>) {
    append_list(out, value);
  } else if constexpr (InstanceOf<T, std::variant>) {
    append_tagged(out, std::same_as<T, Change> ? "do" : "op", value);
  } else {
    append_object(out, value);
  }
}

std::string text_of(const auto& value) {
  std::string out;
  append(out, value);
  return out;
}

template <class T>
constexpr Kind kind_of = Kind::other;
template <std::integral T>
constexpr Kind kind_of<T> = Kind::integer;
template <>
constexpr Kind kind_of<double> = Kind::number;
template <>
constexpr Kind kind_of<bool> = Kind::boolean;
template <>
constexpr Kind kind_of<std::string> = Kind::text;
template <>
constexpr Kind kind_of<Time> = Kind::time;
template <>
constexpr Kind kind_of<Duration> = Kind::duration;
template <>
constexpr Kind kind_of<Seed> = Kind::seed;

template <class T>
Field field_of_type() {
  if constexpr (InstanceOf<T, std::optional>) {
    return field_of_type<typename T::value_type>();
  } else if constexpr (InstanceOf<T, std::vector>) {
    Field field = field_of_type<typename T::value_type>();
    if (field.list || field.kind == Kind::other) return {};
    field.list = true;
    return field;
  } else if constexpr (std::is_enum_v<T>) {
    return {.kind = Kind::choice, .choices = enum_names<T>()};
  } else {
    return {.kind = kind_of<T>};
  }
}

template <class Struct>
std::vector<Field> fields_of() {
  std::vector<Field> fields;
  const Struct defaults{};
  for_each_field(defaults, [&]<class T>(std::string_view name, const T& value) {
    Field& field = fields.emplace_back(field_of_type<T>());
    field.name = name;
    field.default_value = text_of(value);
  });
  for (Field& field : fields) {
    for (const char* nothing : {"null", "[]", "{}", "\"\""}) {
      if (field.default_value == nothing) field.default_value.clear();
    }
  }
  return fields;
}

std::vector<Operation> list_operations() {
  std::vector<Operation> all;
  const auto add = [&]<class T>(std::type_identity<T>) {
    all.push_back({.name = std::string(T::name), .fields = fields_of<T>()});
  };
  for_each_alternative<Request>(add);
  for_each_alternative<Change>(add);

  std::vector<Field> around = fields_of<Batch>();
  std::erase_if(around, [](const Field& field) { return field.name == "changes"; });
  for (Operation& change : std::span(all).last(std::variant_size_v<Change>)) {
    change.is_change = true;
    change.fields.append_range(around);
  }
  return all;
}

}  // namespace

std::string write(const Request& request) { return text_of(request); }
std::string write(const Change& change) { return text_of(change); }
std::string write(const Imported& imported) { return text_of(imported); }
std::string write(const Error& error) { return "{\"error\":" + text_of(error) + '}'; }

std::string write(const Answer& answer) {
  return std::visit([](const auto& alternative) { return text_of(alternative); }, answer);
}

void append_row(std::string& out, const Change& change) {
  const auto append_field = [&]<class T>(std::string_view name, const T& field) {
    if constexpr (!std::floating_point<T>) {
      if (field == T{} && name != "tags") return;
    }
    append_key(out, name);
    append(out, field);
  };
  std::visit([&](const auto& fields) { for_each_field(fields, append_field); }, change);
}

std::span<const Operation> operations() {
  static const std::vector<Operation> all = list_operations();
  return all;
}

}  // namespace forage::json
