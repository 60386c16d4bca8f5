#include <cmath>

#include "engine/fields.hpp"
#include "engine/json/codec.hpp"
#include "engine/json/document.hpp"
#include "engine/text/dates.hpp"
#include "engine/text/numbers.hpp"
#include "engine/text/suggestion.hpp"
#include "engine/validation.hpp"
#include "forage/limits.hpp"
#include "storage/failure.hpp"

namespace forage::json {
namespace {

[[noreturn]] void expected(Value value, std::string_view what) {
  std::string found(value.text().substr(0, 40));
  if (value.type() == Type::null) found = "null";
  if (value.type() == Type::string) found = quote(value.text());
  if (value.type() == Type::array) found = "a list";
  if (value.type() == Type::object) found = "an object";
  const std::string path = value.path();
  fail(Code::invalid, "{} must be {}, not {}", path.empty() ? "a request" : path, what, found);
}

template <class T>
T or_expected(std::optional<T> parsed, Value value, std::string_view what) {
  if (!parsed) expected(value, what);
  return *parsed;
}

[[noreturn]] void unknown(std::string_view what, std::string_view name,
                          const std::vector<std::string>& known) {
  fail(Code::invalid, "unknown {} {}; {}", what, quote(name), suggestion(name, known));
}

void read(Value value, bool& out) {
  if (value.type() != Type::boolean) expected(value, "true or false");
  out = value.text() == "true";
}

void read(Value value, double& out) {
  out = or_expected(value.is_number() ? parse_number<double>(value.text()) : std::nullopt, value,
                    "a number");
}

template <std::integral Integer>
void read(Value value, Integer& out) {
  auto whole = parse_number<Integer>(value.text());
  if (const auto real = parse_number<double>(value.text()); !whole && real) {  // 10.0 or 1e3
    if (std::abs(*real) < 1e15 && *real == std::trunc(*real)) {
      whole = parse_number<Integer>(std::to_string(std::llround(*real)));
    }
  }
  out = or_expected(value.is_number() ? whole : std::nullopt, value,
                    std::is_signed_v<Integer> ? "a whole number" : "a whole number, zero or more");
}

void read(Value value, std::string& out) {
  if (value.type() != Type::string && value.type() != Type::integer) expected(value, "text");
  out = value.text();
}

void read(Value value, Time& out) {
  out = or_expected(parse_time(value.text()), value, "Unix seconds or a date such as 2024-03-31");
}

void read(Value value, Duration& out) {
  out = or_expected(parse_duration(value.text()), value, "seconds or a span such as 12h or 30d");
}

template <class Enum>
  requires std::is_enum_v<Enum>
void read(Value value, Enum& out) {
  if (value.type() != Type::string) expected(value, either(enum_names<Enum>()));
  const auto named = enum_named<Enum>(value.text());
  if (!named) unknown(value.path(), value.text(), enum_names<Enum>());
  out = *named;
}

template <Described Struct>
void read(Value value, Struct& out);
void read(Value value, Seed& out);
void read(Value value, Change& out);

template <class T>
void read(Value value, std::vector<T>& out) {
  if (value.type() != Type::array) expected(value, "a list");
  std::size_t size = 0;
  for (auto element = value.begin(); element != value.end(); ++element) ++size;
  if (size > limits::list_entries) {
    validate_at_most("the length of " + value.path(), size, limits::list_entries);
  }
  out.clear();
  out.reserve(size);
  for (const Value element : value) read(element, out.emplace_back());
}

template <class T>
void read(Value value, std::map<std::string, T>& out) {
  if (value.type() != Type::object) expected(value, "an object");
  for (const Value member : value) {
    const auto [entry, added] = out.try_emplace(std::string(member.key()));
    if (!added) fail(Code::invalid, "{} is given twice", member.path());
    read(member, entry->second);
  }
}

template <class T>
void read(Value value, std::optional<T>& out) {
  read(value, out.emplace());
}

/// Hands each member of `object`, but for the one named `tag`, to the first of `structs` that has
/// such a field.
void read_members(Value object, std::string_view tag, auto&... structs) {
  if (object.type() != Type::object) expected(object, "an object");
  for (const Value member : object) {
    for (auto earlier = object.begin(); (*earlier).begin() != member.begin(); ++earlier) {
      if ((*earlier).key() == member.key()) fail(Code::invalid, "{} is given twice", member.path());
    }
    bool known = !tag.empty() && member.key() == tag;
    const auto offer = [&](std::string_view name, auto& field) {
      if (known || name != member.key()) return;
      known = true;
      if (member.type() != Type::null) read(member, field);
    };
    (for_each_field(structs, offer), ...);
    if (known) continue;

    std::vector<std::string> names;
    (for_each_field(structs, [&](std::string_view name, auto&) { names.emplace_back(name); }), ...);
    const std::string path = object.path();
    unknown(path.empty() ? "field" : "field of " + path, member.key(), names);
  }
}

template <Described Struct>
void read(Value value, Struct& out) {
  read_members(value, {}, out);
}

void read(Value value, Seed& out) {
  if (value.type() == Type::object) {
    read_members(value, {}, out);
  } else {
    read(value, out.id);
  }
}

/// The member that says which alternative an object is; empty if it has none.
std::string_view tag_of(Value object, std::string_view tag) {
  if (object.type() != Type::object) expected(object, "an object");
  for (const Value member : object) {
    if (member.key() != tag || member.type() == Type::null) continue;
    if (member.type() != Type::string) expected(member, "text");
    return member.text();
  }
  return {};
}

/// Makes `out` its alternative called `name`, if it has one.
template <class Variant>
bool choose(std::string_view name, Variant& out) {
  bool found = false;
  for_each_alternative<Variant>([&]<class T>(std::type_identity<T>) {
    if (T::name != name) return;
    out.template emplace<T>();
    found = true;
  });
  return found;
}

[[noreturn]] void unknown_operation(std::string_view tag, std::string_view name) {
  std::vector<std::string> names;
  for (const Operation& operation : operations()) {
    if (tag == "op" || operation.is_change) names.push_back(operation.name);
  }
  if (name.empty()) fail(Code::invalid, "\"{}\" is missing; expected {}", tag, either(names));
  unknown(tag == "op" ? "op" : "change", name, names);
}

void read(Value value, Change& out) {
  const std::string_view name = tag_of(value, "do");
  if (!choose(name, out)) unknown_operation("do", name);
  std::visit([&](auto& change) { read_members(value, "do", change); }, out);
}

/// An optional name is left alone: what is dropped must be named by the request itself.
void apply_scope(const Scope& scope, auto& request) {
  for_each_field(request, [&]<class T>(std::string_view name, T& field) {
    if constexpr (std::same_as<T, std::string>) {
      if (name == "graph" && scope.graph) field = *scope.graph;
      if (name == "collection" && scope.collection) field = *scope.collection;
    }
  });
}

Request read_operation(Value object, std::string_view op, const Scope& scope) {
  const std::string_view stated = tag_of(object, "op");
  const std::string_view name = stated.empty() ? op : stated;
  Change change;
  const bool is_change = choose(name, change);
  if (!op.empty() && name != op && !(is_change && op == Batch::name)) {
    fail(Code::invalid, "op must be {} here, not {}", quote(op), quote(name));
  }
  if (is_change) {
    Batch batch;
    apply_scope(scope, batch);
    std::visit([&](auto& fields) { read_members(object, "op", fields, batch); }, change);
    if (!batch.changes.empty()) fail(Code::invalid, "changes go in a write, not in {}", name);
    batch.then(std::move(change));
    return batch;
  }
  Request request;
  if (!choose(name, request)) unknown_operation("op", name);
  std::visit(
      [&](auto& fields) {
        apply_scope(scope, fields);
        read_members(object, "op", fields);
      },
      request);
  return request;
}

}  // namespace

Result<Request> read_request(std::string_view text, std::string_view op, const Scope& scope) {
  return attempt([&] {
    Document document;
    return read_operation(document.parse(text), op, scope);
  });
}

Result<Validation> read_validation(std::string_view text) {
  return attempt([&] {
    Document document;
    Validation validation;
    read(document.parse(text), validation);
    return validation;
  });
}

}  // namespace forage::json
