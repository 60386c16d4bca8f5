#include "engine/validation.hpp"

#include <gmock/gmock.h>

#include <limits>

#include "forage/limits.hpp"
#include "tests/support/fixtures.hpp"

namespace forage::test {
namespace {

using testing::StartsWith;

std::string verdict(const auto& request) {
  return outcome(attempt([&] { validate(request); }));
}

std::string verdict_on(const Change& change) { return verdict(change); }

TEST(Validation, IdsAreNonEmptyUtf8WithinTheLimit) {
  EXPECT_EQ(verdict_on(Add{"ана", "急須 🍵"}), "ok");
  EXPECT_EQ(verdict_on(Add{"", "kettle"}), "invalid: user is missing or empty");
  EXPECT_EQ(verdict_on(Remove{.user = "ana"}), "invalid: item is missing or empty");
  EXPECT_EQ(verdict_on(Hide{"caf\xe9"}), R"(invalid: item "caf\x{e9}" is not UTF-8)");
  EXPECT_THAT(verdict_on(Hide{"\xed\xa0\x80"}), StartsWith("invalid"));
  EXPECT_EQ(verdict_on(Hide{std::string(limits::id_bytes, 'x')}), "ok");
  EXPECT_THAT(verdict_on(Hide{std::string(limits::id_bytes + 1, 'x')}), StartsWith("too_large"));
}

TEST(Validation, WeightsAreFiniteAndOnlyAnEdgesMayBeNegative) {
  EXPECT_EQ(verdict_on(Add{"ana", "kettle", -1}), "ok");
  EXPECT_THAT(verdict_on(Add{"ana", "kettle", std::numeric_limits<double>::quiet_NaN()}),
              StartsWith("invalid"));
  EXPECT_THAT(verdict_on(Add{"ana", "kettle", 1e19}), StartsWith("too_large"));
  EXPECT_THAT(verdict_on(Weigh{"kettle", -1}), StartsWith("invalid"));
  EXPECT_THAT(verdict_on(Befriend{"ana", "ben", -1}), StartsWith("invalid"));
  EXPECT_EQ(verdict_on(Set{"ana", "kettle"}), "invalid: weight is required");
}

TEST(Validation, MillisecondsAreNotMistakenForSeconds) {
  const Time milliseconds{std::chrono::seconds{1'700'000'000'000}};
  EXPECT_THAT(verdict_on(Add{"ana", "kettle", 1, milliseconds}), StartsWith("invalid: time"));
}

TEST(Validation, ForgetAndTagNameExactlyOneNode) {
  EXPECT_THAT(verdict_on(Forget{}), StartsWith("invalid: give exactly one"));
  EXPECT_THAT(verdict_on(Tag{.user = "ana", .item = "kettle"}), StartsWith("invalid"));
}

TEST(Validation, ABatchNamesItsBadChange) {
  EXPECT_EQ(verdict(Batch{}.add("ana", "kettle").add("ben", "")),
            "invalid: change 2: item is missing or empty");
  EXPECT_THAT(verdict(Batch{}.add("ana", "kettle").then(Expire{Time{}})),
              StartsWith("invalid: expire must be the only change"));
  EXPECT_THAT(verdict(Batch{.source = "till"}), StartsWith("invalid: source and sequence"));
}

}  // namespace
}  // namespace forage::test
