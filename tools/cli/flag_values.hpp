#pragma once

#include <optional>
#include <ranges>
#include <string>
#include <string_view>

#include "engine/fields.hpp"
#include "engine/text/numbers.hpp"
#include "engine/text/suggestion.hpp"
#include "tools/cli/command.hpp"

// Typed values for the flags that are not fields of a request. Each reader throws Usage.
namespace forage::cli {

/// The Flag::value for an enum.
template <class Enum>
std::string choices() {
  return {std::from_range, enum_names<Enum>() | std::views::join_with('|')};
}

template <class Enum>
std::optional<Enum> choice(const Arguments& arguments, const std::string& flag) {
  return arguments.one(flag).transform([&](const std::string& text) {
    if (const auto value = enum_named<Enum>(text)) return *value;
    throw Usage("unknown --" + flag + ' ' + quote(text) + "; " +
                suggestion(text, enum_names<Enum>()));
  });
}

template <class Number>
std::optional<Number> number(const Arguments& arguments, const std::string& flag) {
  return arguments.one(flag).transform([&](const std::string& text) {
    if (const auto value = parse_number<Number>(text)) return *value;
    throw Usage("--" + flag + " takes a number, not " + quote(text));
  });
}

}  // namespace forage::cli
