#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace forage::files {

/// A stream of bytes.
class Input {
 public:
  virtual ~Input() = default;

  /// Waits for at least one byte, and returns how many it stored: 0 only at the end.
  virtual std::size_t read(std::span<char> buffer) = 0;

  /// The share read so far. Only a regular file, which can be opened again, has one.
  [[nodiscard]] virtual std::optional<double> progress() const = 0;
};

/// A file, or standard input for "-", decompressed if its name says so and turned into UTF-8 from
/// `encoding` if there is one.
[[nodiscard]] std::unique_ptr<Input> open_input(const std::filesystem::path& file,
                                                const std::optional<std::string>& encoding);

/// In lower case and under any compression: ".csv" for "Ratings.CSV.gz".
[[nodiscard]] std::string content_extension(const std::filesystem::path& file);

/// What messages call the file.
[[nodiscard]] std::string display_name(const std::filesystem::path& file);

}  // namespace forage::files
