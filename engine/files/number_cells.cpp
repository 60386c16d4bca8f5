#include "engine/files/number_cells.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/text/numbers.hpp"

namespace forage::files {
namespace {

std::optional<double> finite(std::string_view text) {
  const auto number = parse_number<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<double> read_with(std::string_view text, char mark, std::string_view thousands) {
  std::string plain;
  const auto take = [&](std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    if (found) text.remove_prefix(prefix.size());
    return found;
  };
  const auto take_digits = [&] {
    const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
    plain += digits;
    text.remove_prefix(digits.size());
    return digits.size();
  };
  if (take("-") || take("\u2212")) {
    plain += '-';
  } else {
    take("+");
  }

  const bool leading_zero = text.starts_with('0');
  const std::size_t leading = take_digits();
  const std::array<std::string_view, 6> gaps{thousands, " ", "\u00a0", "\u202f", "'", "\u2019"};
  while (std::ranges::any_of(gaps, take)) {
    if (leading_zero || leading == 0 || leading > 3 || take_digits() != 3) return std::nullopt;
  }
  if (take({&mark, 1})) plain += '.';
  if (text.contains('.') || text.starts_with('-')) return std::nullopt;
  return finite(plain += text);
}

std::optional<Decimal> mark_shown_by(const WrittenNumber& number) {
  if (number.point.has_value() == number.comma.has_value()) return std::nullopt;
  return number.point ? Decimal::point : Decimal::comma;
}

}  // namespace

WrittenNumber read_number(std::string_view text) {
  return {.point = read_with(text, '.', ","), .comma = read_with(text, ',', ".")};
}

double NumberCells::read(std::size_t column) {
  const std::string_view text = table_.cell(column);
  const auto typed = table_.value(column);
  if (mark_ == Decimal::point || (typed && typed->is_number()) || !text.contains('.')) {
    if (const auto plain = finite(text)) return *plain;
  }

  const WrittenNumber number = read_number(trimmed(text));
  if (!number.point && !number.comma) {
    table_.reject(column, text.empty() ? "a number is missing" : quote(text) + " is not a number");
  }
  if (number.point == number.comma) return *number.point;
  if (!mark_) mark_ = mark_shown_by(number);
  if (!mark_) mark_ = settle_mark(column);
  const auto reading = mark_ == Decimal::point ? number.point : number.comma;
  if (!reading) {
    table_.reject(column, quote(text) + " is not a number in a file with decimal " +
                              (mark_ == Decimal::point ? "points" : "commas"));
  }
  return *reading;
}

Decimal NumberCells::settle_mark(std::size_t column) {
  std::optional<Decimal> shown;
  table_.look_ahead([&](const Table& row) {
    for (const std::size_t other : columns_) {
      if (!shown) shown = mark_shown_by(read_number(row.cell(other)));
    }
    return !shown;
  });
  if (shown) return *shown;
  // Semicolons are what spreadsheets write where a point parts thousands.
  if (table_.cell(column).contains('.') && table_.separator() != ";") return Decimal::point;
  fail(Code::invalid,
       "{}: is the mark in {} a decimal one, or does it part thousands? Give "
       "--decimal point or --decimal comma",
       table_.place(column), quote(table_.cell(column)));
}

}  // namespace forage::files
