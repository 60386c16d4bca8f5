#include "tools/cli/request_flags.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "engine/fields.hpp"
#include "engine/json/document.hpp"
#include "engine/text/numbers.hpp"
#include "engine/validation.hpp"

namespace forage::cli {
namespace {

using json::Field;
using json::Kind;
using enum Flag::Takes;

std::string value_name(const Field& field) {
  switch (field.kind) {
    case Kind::boolean:
      return "true|false";
    case Kind::integer:
      return "N";
    case Kind::number:
      return "NUMBER";
    case Kind::choice:
      return {std::from_range, field.choices | std::views::join_with('|')};
    case Kind::time:
      return "TIME";
    case Kind::duration:
      return "SPAN";
    case Kind::other:
      return "JSON";
    default:
      return "TEXT";
  }
}

/// As JSON, if it is a number; otherwise as text, for the codec to refuse by name.
void append_figure(std::string& out, std::string_view text) {
  const auto real = parse_number<double>(text);
  if (const auto whole = parse_number<std::uint64_t>(text)) {
    out += std::to_string(*whole);
  } else if (real && std::isfinite(*real)) {
    json::append_number(out, *real);
  } else {
    json::append_string(out, text);
  }
}

void append_value(std::string& out, const Field& field, std::string_view text) {
  if (!is_utf8(text)) throw Usage(quote(text) + " is not UTF-8");
  if (field.kind == Kind::other) {
    // Alone first, so that it cannot end the request's object and add fields.
    const auto parsed = attempt([&] { json::Document().parse(text); });
    if (!parsed) throw Usage("--" + hyphenated(field.name) + " is " + parsed.error().message);
    out += text;
  } else if (field.kind == Kind::boolean && (text == "true" || text == "false")) {
    out += text;
  } else if (field.kind == Kind::integer || field.kind == Kind::number) {
    append_figure(out, text);
  } else {
    json::append_string(out, text);
  }
}

void append_list(std::string& out, const Field& field, const Arguments& arguments) {
  const auto append = [&](std::string_view text) {
    if (!out.ends_with('[')) out += ',';
    append_value(out, field, text);
  };
  out += '[';
  for (const std::string& text : arguments.all(hyphenated(field.name))) {
    if (field.kind != Kind::number && field.kind != Kind::integer) {
      append(text);  // An id may hold a comma.
      continue;
    }
    for (const auto part : std::views::split(text, ',')) append(std::string_view(part));
  }
  if (field.kind == Kind::seed) {
    for (const std::string& id : arguments.all("item")) append(id);
    for (const auto seed : arguments.all("weighted-item") | std::views::chunk(2)) {
      out += out.ends_with('[') ? "{\"id\":" : ",{\"id\":";
      append_value(out, field, seed.front());
      json::append_key(out, "weight");
      append_figure(out, seed.back());
      out += '}';
    }
  }
  out += ']';
}

void append_field(std::string& out, const Field& field, const Arguments& arguments) {
  const std::string flag = hyphenated(field.name);
  const bool negated = field.kind == Kind::boolean && arguments.has("no-" + flag);
  const bool seeded =
      field.kind == Kind::seed && (arguments.has("item") || arguments.has("weighted-item"));
  if (!arguments.has(flag) && !negated && !seeded) return;
  json::append_key(out, field.name);
  if (field.list) {
    append_list(out, field, arguments);
  } else {
    append_value(out, field, negated ? "false" : *arguments.one(flag));
  }
}

}  // namespace

std::vector<Flag> request_flags(const json::Operation& operation) {
  std::vector<Flag> flags;
  for (const Field& field : operation.fields) {
    Flag flag{.name = hyphenated(field.name),
              .help = std::string(field_help(operation.name, field.name))};
    if (field.default_value != "false") {
      flag.takes = field.list ? many : one;
      flag.value = value_name(field);
      std::string shown = field.default_value;
      std::erase(shown, '"');
      if (!shown.empty() && !flag.help.empty()) flag.help += " (default: " + shown + ')';
    }
    flags.push_back(flag);
    if (field.default_value == "true") {
      flags.push_back({"no-" + flag.name, nothing, "", "The same as --" + flag.name + " false"});
    }
    if (field.kind == Kind::seed) {
      flags.push_back({"item", each, "TEXT", "One seed; may be repeated"});
      flags.push_back(
          {"weighted-item", pairs, "TEXT NUMBER", "A seed and its weight; may be repeated"});
    }
  }
  return flags;
}

Request read_request(std::string_view operation, const Arguments& arguments) {
  std::string text = "{";
  for (const Field& field :
       std::ranges::find(json::operations(), operation, &json::Operation::name)->fields) {
    append_field(text, field, arguments);
  }
  auto request = json::read_request(text + '}', operation);
  if (!request) throw Usage(request.error().message);
  return *std::move(request);
}

}  // namespace forage::cli
