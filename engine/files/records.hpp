#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/files/lines.hpp"

namespace forage::files {

/// The records of a delimited file, with quotes undone and the spaces around fields removed. A
/// record whose fields are all empty is passed over.
class Records {
 public:
  /// `separator` is as find_separator() returns it.
  Records(Lines lines, std::string separator);

  /// False at the end. Fails on a quote that is never closed.
  bool next();

  /// Valid until the next call to next().
  [[nodiscard]] std::span<const std::string_view> fields() const { return fields_; }

  /// The line on which this record starts.
  [[nodiscard]] std::uint64_t line() const { return line_; }
  [[nodiscard]] std::string place() const { return lines_.place(line_); }
  [[nodiscard]] const Lines& lines() const { return lines_; }
  [[nodiscard]] const std::string& separator() const { return separator_; }

  /// See Lines::again().
  [[nodiscard]] Records again() { return {lines_.again(), separator_}; }

 private:
  void split(std::string_view line);
  void unquote(std::string_view line);

  Lines lines_;
  std::string separator_;
  std::uint64_t line_ = 0;
  std::vector<std::string_view> fields_;
  std::vector<std::string> unquoted_;
};

}  // namespace forage::files
