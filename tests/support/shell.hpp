#pragma once

#include <string>
#include <string_view>

#include "tests/support/fixtures.hpp"

namespace forage::test {

struct Finished {
  int status = 0;
  std::string out{};
  std::string err{};
};

/// Runs bash in a fresh directory, with the built programs first on its PATH.
class Shell {
 public:
  /// The script stops at its first failing command, also within a pipe.
  [[nodiscard]] Finished run(std::string_view script) const;

  /// What the script prints; if it fails, so does the test.
  [[nodiscard]] std::string out(std::string_view script) const;
  void must(std::string_view script) const { std::ignore = out(script); }

  [[nodiscard]] const TemporaryDirectory& directory() const { return directory_; }

 private:
  TemporaryDirectory directory_;
};

}  // namespace forage::test
