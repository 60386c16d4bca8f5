#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/files/table.hpp"

namespace forage::files {

/// A number under each convention; "1,250" has two readings and "4,5" has one.
struct WrittenNumber {
  std::optional<double> point{};  ///< 1,234.5
  std::optional<double> comma{};  ///< 1.234,5
};

/// Also takes spaces or apostrophes between thousands. Infinity and NaN are not numbers.
[[nodiscard]] WrittenNumber read_number(std::string_view text);

/// Reads the numbers in some columns of a table, which share one decimal mark.
class NumberCells {
 public:
  NumberCells(Table& table, std::vector<std::size_t> columns)
      : table_(table), columns_(std::move(columns)), mark_(table.options().decimal) {}

  /// From the current row. Throws a BadRow if it is no number, and fails if the file leaves its
  /// meaning open.
  double read(std::size_t column);

 private:
  Decimal settle_mark(std::size_t column);

  Table& table_;
  std::vector<std::size_t> columns_;
  std::optional<Decimal> mark_;
};

}  // namespace forage::files
