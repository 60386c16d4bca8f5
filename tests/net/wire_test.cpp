#include <gmock/gmock.h>

#include "engine/json/codec.hpp"
#include "net/wire/frames.hpp"
#include "tests/net/peers.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/samples.hpp"

namespace forage::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

template <class Message>
Message round_trip(const Message& message) {
  net::Buffer buffer;
  net::encode(message, buffer);
  Message again;
  net::decode(net::take_frame(buffer, net::call_bytes).value(), again);
  EXPECT_TRUE(buffer.empty());
  return again;
}

/// A call as Cap'n Proto's own tool encodes it, knowing only the schema.
std::string reference_frame(const std::string& request) {
  return output_of({"sh", "-c", R"(echo "$1" | capnp encode "$0" Call)",
                    source_path("net/forage.capnp"),
                    "(id = 1, body = (request = (" + request + ")))"});
}

/// The request as JSON, or why it was refused.
std::string decoded(std::string_view frame) {
  net::Call call;
  const auto result = attempt([&] { net::decode(frame, call); });
  return result ? json::write(std::get<Request>(call.body)) : outcome(result);
}

std::string taking(std::vector<std::uint32_t> table) {
  net::Buffer buffer;
  buffer.append({reinterpret_cast<const char*>(table.data()), table.size() * 4});
  return outcome(attempt([&] { return net::take_frame(buffer, net::call_bytes); }));
}

TEST(Wire, CarriesEveryFieldOfEveryRequestAndAnswer) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    for (const Request& request : sample_requests(seed)) {
      const auto call = round_trip(net::Call{.id = seed, .body = request});
      ASSERT_EQ(call.id, seed);
      ASSERT_EQ(json::write(std::get<Request>(call.body)), json::write(request));
    }
    for (const Answer& answer : sample_answers(seed)) {
      const auto reply = round_trip(net::Reply{.body = answer});
      ASSERT_EQ(json::write(std::get<Answer>(reply.body)), json::write(answer));
    }
  }
}

TEST(Wire, TheSchemasDefaultsAreTheStructs) {
  for (const json::Operation& operation : json::operations()) {
    const std::string empty = operation.name + " = ()";
    EXPECT_EQ(decoded(reference_frame(operation.is_change ? "write = (changes = [(" + empty + ")])"
                                                          : empty)),
              json::write(must(json::read_request("{}", operation.name))));
  }
}

TEST(Wire, ReadsWhatCapnProtoItselfWrites) {
  const auto frame = reference_frame(R"(evaluate = (
      base = (items = [(id = "a"), (id = "b", weight = 0.5)], algorithm = emu, top = 3, only = [],
              fallback = false, explain = true, halfLife = (value = 60), neighborTies = first),
      test = [(user = "u", items = ["c"])], sample = (value = 0), tiers = true))");
  const auto expected = json::read_request(R"({"op": "evaluate",
      "items": ["a", {"id": "b", "weight": 0.5}], "algorithm": "emu", "top": 3, "only": [],
      "fallback": false, "explain": true, "half_life": 60, "neighbor_ties": "first",
      "test": [{"user": "u", "items": ["c"]}], "sample": 0, "tiers": true})");
  EXPECT_EQ(decoded(frame), json::write(must(expected)));
}

TEST(Wire, AFrameIsTakenOnlyWhenWhole) {
  const std::string frame = frame_of(Recommend{.exclude = std::vector<std::string>(5000, "item")});
  net::Buffer buffer;
  for (const char byte : frame) {
    ASSERT_FALSE(net::take_frame(buffer, net::call_bytes));
    buffer.append({&byte, 1});
  }
  EXPECT_EQ(net::take_frame(buffer, net::call_bytes), frame);
}

TEST(Wire, ASegmentTableIsJudgedBeforeItsSegmentsArrive) {
  EXPECT_EQ(taking({0, (net::call_bytes / 8) - 1}), "ok");
  EXPECT_THAT(taking({0, net::call_bytes / 8}), StartsWith("too_large"));
  EXPECT_THAT(taking({1, 0x8000'0000, 0x8000'0000, 0}), StartsWith("too_large"));
  EXPECT_THAT(taking({0xFFFF'FFFF}), StartsWith("invalid"));
}

TEST(Wire, RefusesAListThatWouldDwarfItsFrame) {
  constexpr std::uint64_t count = 400'000;
  const auto words = [](std::uint64_t data, std::uint64_t pointers) {
    return data << 32U | pointers << 48U;
  };
  std::vector<std::uint64_t> frame{0,  // The segment table, filled in below.
                                   words(2, 1),
                                   1,
                                   1ULL << 32U,  // A Call with id 1, whose body is a request:
                                   words(0, 1),  // a write,
                                   words(0, 1),  // whose changes
                                   1 | 1ULL << 32U | count << 35U};  // are a list of single bits.
  frame.resize(frame.size() + count / 64);
  frame.front() = (frame.size() - 1) << 32U;
  EXPECT_THAT(decoded({reinterpret_cast<const char*>(frame.data()), frame.size() * 8}),
              StartsWith("too_large: a list has more entries"));
}

TEST(Wire, RefusesAKeyGivenTwice) {
  EXPECT_THAT(decoded(reference_frame(R"(neighbors = (distances = [(key = "a"), (key = "a")]))")),
              HasSubstr("is repeated"));
}

}  // namespace
}  // namespace forage::test
