#pragma once

#include <optional>

#include "engine/files/table.hpp"

namespace forage::files {

/// Reads one column of times: Unix seconds or their thousandths, millionths and billionths, or
/// dates, which share one order of day and month.
class TimeCells {
 public:
  /// Fails if the column may hold a spreadsheet's day numbers and the options do not say.
  TimeCells(Table& table, std::size_t column);

  /// From the current row; absent if the cell is empty. Throws a BadRow if it is no time, and fails
  /// if the file leaves its meaning open.
  std::optional<Time> read();

 private:
  [[nodiscard]] Time from_number(double number) const;
  Time from_date(std::string_view text);
  Dates settle_order();

  Table& table_;
  std::size_t column_;
  std::optional<Dates> dates_;
  bool compact_ = false;  ///< Digits are dates: 20240331 or 20240331130500.
};

}  // namespace forage::files
