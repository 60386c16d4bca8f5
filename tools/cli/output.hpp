#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "forage/changes.hpp"

// Answers go to standard output, and notes to standard error.
namespace forage::cli {

/// Text is the users' and is escaped for wherever it goes; figures are aligned on the right.
using Cell = std::variant<std::string, double, std::uint64_t>;
using Row = std::vector<Cell>;

struct Sheet {
  Row header{};  ///< May be empty.
  std::vector<Row> rows{};
};

/// Figures have six significant digits.
[[nodiscard]] std::string aligned(const Sheet& sheet);

/// One line, with every digit. Text that a spreadsheet would run as a formula gets a leading `'`.
[[nodiscard]] std::string csv(std::span<const Cell> row);

/// "2024-03-31 13:05:00" in UTC, or nothing.
[[nodiscard]] std::string calendar(std::optional<Time> time);

/// With the characters that would steer a terminal spelled out.
[[nodiscard]] std::string printable(std::string_view text);

/// Buffers text for standard output.
void emit(std::string_view text);

/// Fails if anything could not be written.
void flush();

void note(std::string_view line);

}  // namespace forage::cli
