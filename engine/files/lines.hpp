#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/files/input.hpp"
#include "storage/failure.hpp"

namespace forage::files {

/// A fault in one row that leaves the others readable, so that `skip_bad_rows` can step over it.
class BadRow : public Failure {
 public:
  using Failure::Failure;
};

/// The lines of a text file, ended by LF, CRLF or CR, without a byte-order mark.
class Lines {
 public:
  explicit Lines(std::filesystem::path file, std::optional<std::string> encoding = {});

  /// Valid until the next call. Fails past limits::line_bytes.
  std::optional<std::string_view> next();

  /// Whether next() can return without waiting for input.
  [[nodiscard]] bool ready() const;

  /// A second reader from the top, to look ahead with. Of a pipe it has the first few megabytes,
  /// and for those to be kept the first call must come before the first next().
  [[nodiscard]] Lines again();

  /// Of the line last returned, from 1.
  [[nodiscard]] std::uint64_t number() const { return number_; }
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] std::string name() const { return display_name(file_); }
  [[nodiscard]] std::optional<double> progress() const;

  /// "ratings.csv, line 12", to start a message with.
  [[nodiscard]] std::string place(std::uint64_t line) const;
  [[nodiscard]] std::string place() const { return place(number_); }

 private:
  Lines() = default;
  bool fill();

  std::filesystem::path file_;
  std::optional<std::string> encoding_;
  std::unique_ptr<Input> input_;
  std::optional<std::string> head_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::uint64_t number_ = 0;
  bool after_return_ = false;
  bool ended_ = false;
};

[[nodiscard]] constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

/// Without the spaces and tabs around it.
[[nodiscard]] inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace forage::files
