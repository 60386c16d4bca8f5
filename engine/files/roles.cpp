#include "engine/files/roles.hpp"

#include <algorithm>
#include <ranges>

#include "engine/text/numbers.hpp"
#include "engine/text/suggestion.hpp"
#include "storage/failure.hpp"

namespace forage::files {
namespace {

/// "Customer ID" is "customerid".
std::string folded(std::string_view name) {
  std::string text;
  for (const char c : name) {
    if (c >= 'A' && c <= 'Z') {
      text += static_cast<char>(c - 'A' + 'a');
    } else if (!std::string_view(" _-.#\t").contains(c)) {
      text += c;
    }
  }
  return text;
}

bool is_among(std::string_view name, std::string_view words) {
  constexpr std::array endings{"", "id", "ids", "idx", "code", "no", "number", "key", "uuid"};
  return std::ranges::any_of(std::views::split(words, ' '), [&](auto letters) {
    const std::string_view word(letters);
    return name.starts_with(word) && std::ranges::contains(endings, name.substr(word.size()));
  });
}

std::string listed(std::span<const std::string> names) {
  std::vector<std::string> shown;
  for (const std::string& name : names | std::views::take(30)) shown.push_back(quote(name));
  return either(shown);
}

bool is_cast(const Casting& casting, std::size_t column) {
  return std::ranges::contains(casting | std::views::values, column);
}

Casting stated_roles(std::span<const Role> roles, std::span<const std::string> names,
                     const FileOptions& options) {
  std::vector<std::string> known;
  for (const Role& role : roles) known.emplace_back(role.name);
  Casting casting;
  for (const auto& [role, column] : options.columns) {
    if (!std::ranges::contains(known, role)) {
      fail(Code::invalid, "--columns has no role {} here; {}", quote(role),
           suggestion(role, known));
    }
    if (column != "none") casting[role] = require_column(names, column);
  }
  return casting;
}

void cast_by_name(const Role& role, std::span<const std::string> names, Casting& casting) {
  int best = 1;
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < names.size(); ++column) {
    const int fit = is_cast(casting, column) ? 0 : role.fit(names[column]);
    if (fit > best) columns.clear();
    if (fit >= best) columns.push_back(column);
    best = std::max(best, fit);
  }
  if (columns.size() > 1) {
    fail(Code::invalid, "the {0} column could be {1} or {2}; choose with --columns {0}={3}",
         role.name, quote(names[columns[0]]), quote(names[columns[1]]),
         names[columns[0]] == names[columns[1]] ? std::to_string(columns[0] + 1)
                                                : quote(names[columns[0]]));
  }
  if (!columns.empty()) casting.emplace(role.name, columns.front());
}

}  // namespace

int Role::fit(std::string_view column) const {
  const std::string text = folded(column);
  if (is_among(text, name) || is_among(text, usual)) return 2;
  return is_among(text, last_resort) ? 1 : 0;
}

std::optional<std::size_t> find_column(std::span<const std::string> names,
                                       std::string_view wanted) {
  if (wanted.empty()) return std::nullopt;
  auto found = std::ranges::find(names, wanted);
  const auto number = parse_number<std::size_t>(wanted);
  if (number && *number >= 1 && *number <= names.size()) return *number - 1;
  if (found == names.end()) found = std::ranges::find(names, folded(wanted), folded);
  if (found == names.end()) return std::nullopt;
  return found - names.begin();
}

std::size_t require_column(std::span<const std::string> names, std::string_view wanted) {
  if (const auto column = find_column(names, wanted)) return *column;
  if (std::ranges::all_of(names, &std::string::empty)) {
    fail(Code::invalid, "there is no column {}; with no header, give a number from 1 to {}",
         quote(wanted), names.size());
  }
  fail(Code::invalid, "there is no column {}; expected {}", quote(wanted), listed(names));
}

Casting cast_roles(std::span<const Role> roles, std::span<const std::string> names,
                   const FileOptions& options) {
  using enum Role::Need;
  Casting casting = stated_roles(roles, names, options);
  const bool has_header = !std::ranges::all_of(names, &std::string::empty);
  const bool has_spare_columns =
      std::cmp_greater(names.size(), roles.size() - std::ranges::count(roles, named, &Role::need));
  if (!has_header && has_spare_columns && options.columns.empty() &&
      std::ranges::contains(roles, required, &Role::need)) {
    fail(Code::invalid,
         "{} columns and no header; number them, as in --columns {}=1,{}=2, or give "
         "--format lists or --format baskets",
         names.size(), roles.front().name, roles[std::min<std::size_t>(1, roles.size() - 1)].name);
  }
  for (const auto& [position, role] : std::views::enumerate(roles)) {
    if (!options.columns.contains(std::string(role.name))) {
      const bool assumed = role.need == required || (role.need == optional && !has_spare_columns);
      if (has_header) {
        cast_by_name(role, names, casting);
      } else if (assumed && position < std::ssize(names) && !is_cast(casting, position)) {
        casting.emplace(role.name, position);
      }
    }
    if (role.need != required || casting.contains(role.name)) continue;
    if (!has_header) {
      fail(Code::invalid,
           "no column is left for the {0}; check --separator and --format, or give "
           "--columns {0}=NUMBER",
           role.name);
    }
    fail(Code::invalid,
         "which of {1} is the {0}? Give --columns {0}=NAME, or --no-header if these "
         "are not names",
         role.name, listed(names));
  }
  return casting;
}

}  // namespace forage::files
