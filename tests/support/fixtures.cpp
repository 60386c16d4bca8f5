#include "tests/support/fixtures.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace forage::test {

TemporaryDirectory::TemporaryDirectory() {
  std::string pattern = std::filesystem::temp_directory_path() / "forage-test-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) fail_with_errno("cannot make a temporary directory");
  path_ = pattern;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TemporaryDirectory::file(std::string_view name,
                                               std::string_view content) const {
  std::ofstream(path_ / name, std::ios::binary) << content;
  return path_ / name;
}

std::string contents(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return std::move(text).str();
}

std::filesystem::path source_path(std::string_view relative) {
  return std::filesystem::path(FORAGE_SOURCE_DIR) / relative;
}

std::filesystem::path public_data(std::string_view relative) {
  return (source_path("../shared/data") / relative).lexically_normal();
}

std::string describe(const Error& error) {
  return boost::describe::enum_to_string(error.code, "") + (": " + error.message);
}

}  // namespace forage::test
