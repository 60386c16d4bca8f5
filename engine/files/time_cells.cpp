#include "engine/files/time_cells.hpp"

#include <cmath>

#include "engine/files/number_cells.hpp"
#include "engine/text/dates.hpp"
#include "engine/text/numbers.hpp"

namespace forage::files {
namespace {

using namespace std::chrono;

constexpr Time first_time = sys_days{year{0} / 1 / 1};
constexpr Time end_of_time = sys_days{year{10'000} / 1 / 1};

std::optional<double> as_number(std::string_view text) {
  if (const auto whole = parse_number<std::int64_t>(text)) return static_cast<double>(*whole);
  if (text.contains('/') || text.contains(':') || text.find('-', 1) == 4) return std::nullopt;
  const WrittenNumber number = read_number(text);
  return number.point ? number.point : number.comma;
}

bool is_compact_date(std::string_view text) {
  return (text.size() == 8 || text.size() == 14) &&
         (text.starts_with("19") || text.starts_with("20")) && parse_number<std::int64_t>(text) &&
         read_date(text).day_first;
}

/// From 1954 to 2119 in a spreadsheet; as Unix time, the first day of 1970.
bool is_day_number(std::string_view text) {
  const auto number = as_number(text);
  return number > 20'000 && number < 80'000;
}

std::optional<Dates> order_shown_by(const WrittenDate& date) {
  if (date.day_first.has_value() == date.month_first.has_value()) return std::nullopt;
  return date.day_first ? Dates::day_first : Dates::month_first;
}

}  // namespace

TimeCells::TimeCells(Table& table, std::size_t column)
    : table_(table), column_(column), dates_(table.options().dates) {
  const std::string& name = table.names()[column];
  const bool as_exported = table.is_json() && (name.empty() || name == "time");
  if (dates_ == Dates::epoch || dates_ == Dates::spreadsheet || as_exported) return;

  std::size_t rows = 0;
  std::size_t seen = 0;
  std::size_t compact = 0;
  std::size_t day_numbers = 0;
  std::string first;
  table.look_ahead([&](const Table& row) {
    const std::string_view text = row.cell(column);
    if (!text.empty() && seen++ == 0) first = row.place(column) + ": " + quote(text);
    compact += is_compact_date(text) ? 1 : 0;
    day_numbers += is_day_number(text) ? 1 : 0;
    return ++rows < 1000;
  });
  compact_ = compact * 2 > seen;
  if (day_numbers * 10 > seen * 9) {
    fail(Code::invalid,
         "{} may be a spreadsheet's day number or Unix seconds; give "
         "--dates spreadsheet or --dates epoch",
         first);
  }
}

std::optional<Time> TimeCells::read() {
  const std::string_view text = trimmed(table_.cell(column_));
  if (text.empty()) return std::nullopt;
  const auto number = compact_ ? std::nullopt : as_number(text);
  const Time time = number ? from_number(*number) : from_date(text);
  if (time < first_time || time >= end_of_time) {
    table_.reject(column_, quote(text) + " is outside the years 0 to 9999");
  }
  return time;
}

Time TimeCells::from_number(double number) const {
  if (std::abs(number) > 9e18) return end_of_time;
  if (dates_ == Dates::spreadsheet) {
    if (std::abs(number) > 1e7) return end_of_time;
    return sys_days{1899y / 12 / 30} + round<seconds>(number * Duration{days{1}});
  }
  auto count = static_cast<std::int64_t>(std::floor(number));
  while (count >= end_of_time.time_since_epoch().count()) count /= 1000;
  return Time{seconds{count}};
}

Time TimeCells::from_date(std::string_view text) {
  const WrittenDate date = read_date(text);
  if (!date.day_first && !date.month_first) {
    table_.reject(column_, quote(text) +
                               " is not a time; write 2024-03-31 13:05:00 or Unix "
                               "seconds, or give --columns time=none");
  }
  if (date.day_first == date.month_first) return *date.day_first;
  if (dates_ != Dates::day_first && dates_ != Dates::month_first) {
    dates_ = order_shown_by(date);
    if (!dates_) dates_ = settle_order();
  }
  const bool day_first = dates_ == Dates::day_first;
  const auto time = day_first ? date.day_first : date.month_first;
  if (!time) {
    table_.reject(column_, quote(text) + " is not a date in a file that puts the " +
                               (day_first ? "day" : "month") + " first");
  }
  return *time;
}

Dates TimeCells::settle_order() {
  std::optional<Dates> shown;
  table_.look_ahead([&](const Table& row) {
    shown = order_shown_by(read_date(row.cell(column_)));
    return !shown;
  });
  if (shown) return *shown;
  fail(Code::invalid,
       "{}: does {} start with the day or the month? Give --dates day-first or "
       "--dates month-first",
       table_.place(column_), quote(table_.cell(column_)));
}

}  // namespace forage::files
