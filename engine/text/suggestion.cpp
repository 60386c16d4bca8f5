#include "engine/text/suggestion.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace forage {
namespace {

/// Insertions, deletions, replacements and swaps of neighbours; letter case is free.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [](unsigned char x, unsigned char y) {
    return std::tolower(x) == std::tolower(y);
  };
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  auto above = row;
  auto two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(two_above, above);
    std::swap(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = above[j - 1] + (same(a[i - 1], b[j - 1]) ? 0 : 1);
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, replaced});
      if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string either(std::span<const std::string> choices) {
  std::string text;
  for (const auto& choice : choices) {
    if (&choice != &choices.front()) text += &choice == &choices.back() ? " or " : ", ";
    text += choice;
  }
  return text;
}

std::optional<std::string> nearest(std::string_view typed, std::span<const std::string> choices) {
  typed = typed.substr(0, 64);
  const auto distance = [&](std::string_view choice) { return edit_distance(typed, choice); };
  const auto best = std::ranges::min_element(choices, {}, distance);
  if (best == choices.end() || distance(*best) > std::max(1uz, best->size() / 3)) return {};
  return *best;
}

std::string suggestion(std::string_view typed, std::span<const std::string> choices) {
  if (const auto near = nearest(typed, choices)) return "did you mean " + *near + "?";
  return choices.empty() ? "none is expected" : "expected " + either(choices);
}

}  // namespace forage
