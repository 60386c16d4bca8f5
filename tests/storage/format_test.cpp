// Databases written by each released format must open, whole, in every later version.

#include <gmock/gmock.h>

#include "tests/support/shell.hpp"

namespace forage::test {
namespace {

class StoredFormat : public testing::TestWithParam<int> {};

TEST_P(StoredFormat, OpensWholeAndTakesWrites) {
  const Shell shell;
  const auto formats = source_path("tests/storage/formats");
  const auto kept = formats / std::to_string(GetParam());
  std::filesystem::copy(kept / "db", shell.directory() / "db");

  EXPECT_EQ(shell.out("'" + (formats / "dump").string() + "' db"), contents(kept / "dump.txt"));
  shell.must("forage add db newcomer hub; forage compact db; forage check db");
  EXPECT_THAT(shell.out("forage show db --user newcomer"), testing::HasSubstr("hub"));
}

INSTANTIATE_TEST_SUITE_P(Versions, StoredFormat, testing::Values(1));

}  // namespace
}  // namespace forage::test
