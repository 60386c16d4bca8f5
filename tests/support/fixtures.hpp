#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "forage/transfer.hpp"
#include "storage/failure.hpp"

namespace forage::test {

/// A fresh directory, removed with all it holds.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

  /// Makes a file here and returns its path.
  [[nodiscard]] std::filesystem::path file(std::string_view name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

[[nodiscard]] std::string contents(const std::filesystem::path& file);

/// A path in the repository.
[[nodiscard]] std::filesystem::path source_path(std::string_view relative);

/// A public data set's file, which lives beside the repository: see REQUIRE_PUBLIC_DATA.
[[nodiscard]] std::filesystem::path public_data(std::string_view relative);

/// Rows to import, from memory.
class RowList final : public RowSource {
 public:
  explicit RowList(std::vector<Change> rows) : rows_(std::move(rows)) {}

  Result<bool> read(std::vector<Change>& rows) override {
    rows = std::exchange(rows_, {});
    return !rows.empty();
  }

 private:
  std::vector<Change> rows_;
};

/// The value; an error ends the test with its message.
template <class Outcome>
auto must(Outcome&& result) {
  return value_or_fail(std::forward<Outcome>(result));
}

/// "code: message" for an error and "ok" for a value, to match against.
[[nodiscard]] std::string describe(const Error& error);
template <class T>
[[nodiscard]] std::string outcome(const Result<T>& result) {
  return result ? "ok" : describe(result.error());
}

}  // namespace forage::test

#define REQUIRE_PUBLIC_DATA()                                  \
  if (!std::filesystem::exists(forage::test::public_data(""))) \
  GTEST_SKIP() << "skipped: no public data in " << forage::test::public_data("")
