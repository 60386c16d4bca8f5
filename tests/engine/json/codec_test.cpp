#include "engine/json/codec.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/fixtures.hpp"

namespace forage::json {
namespace {

using test::must;
using test::outcome;

template <class Operation>
Operation read_as(std::string_view text) {
  return std::get<Operation>(must(read_request(text, Operation::name)));
}

std::string first_change(std::string_view text) {
  return write(read_as<Batch>(text).changes.at(0));
}

TEST(Json, ReadsEveryKindOfField) {
  const auto request = read_as<Evaluate>(R"({"items":["a",7,{"id":"b","weight":2.5}],"top":1e2,
      "algorithm":"emu","half_life":"30d","explain":true,"only":[],"user":null,"depth":null,
      "test":[{"user":"ana","items":["x"]}]})");
  ASSERT_EQ(request.items.size(), 3);
  EXPECT_EQ(request.items[1].id, "7");
  EXPECT_EQ(request.items[2].weight, 2.5);
  EXPECT_EQ(request.top, 100);
  EXPECT_EQ(request.algorithm, Algorithm::emu);
  EXPECT_EQ(request.half_life, std::chrono::days{30});
  EXPECT_TRUE(request.explain && request.only && !request.user);
  EXPECT_EQ(request.depth, 1);
  EXPECT_EQ(request.test.at(0).items.at(0), "x");
}

TEST(Json, ReadsAnIntegerOfAnyLengthAsItsDigits) {
  for (const std::string& id : {std::string("18446744073709551615"), std::string("-5"),
                                std::string("98765432109876543210123"), std::string(4096, '7')}) {
    EXPECT_EQ(read_as<Recommend>("{\"user\":" + id + "}").user, id);
  }
}

TEST(Json, ReadsTimesAsUnixSecondsOrIso8601) {
  for (const std::string time : {"1711890000", "1711890000.75", R"("2024-03-31T13:00:00Z")",
                                 R"("2024-03-31T15:00:00.250+02:00")", R"("2024-03-31 13:00")"}) {
    EXPECT_EQ(first_change(R"({"op":"expire","before":)" + time + "}"),
              R"({"do":"expire","before":1711890000})");
  }
}

TEST(Json, TakesAChangeForAWriteOfIt) {
  const auto request = must(read_request(R"({"op":"befriend","user":1,"friend":2,"graph":"g"})"));
  EXPECT_EQ(write(request),
            R"({"op":"write","changes":[{"do":"befriend","user":"1","friend":"2","weight":2}],)"
            R"("graph":"g","collection":"default"})");
}

TEST(Json, NamesWhatIsWrongAndWhere) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"op":"recommend","tpo":3})", R"(unknown field "tpo"; did you mean top?)"},
      {R"({"op":"recomend"})", R"(unknown op "recomend"; did you mean recommend?)"},
      {R"({"op":"export","as":"item_tags"})", R"(unknown as "item_tags"; did you mean item-tags?)"},
      {R"({"op":"walk","top":-1})", "top must be a whole number, zero or more, not -1"},
      {R"({"op":"walk","top":"3"})", R"(top must be a whole number, zero or more, not "3")"},
      {R"({"op":"walk","top":1,"top":2})", "top is given twice"},
      {R"({"op":"walk","user":1.5})", "user must be text, not 1.5"},
      {R"({"op":"write","changes":[{"do":"hide"},{"do":"tag","tags":["a",null]}]})",
       "changes[1].tags[1] must be text, not null"},
      {R"({"op":"add","weight":1e999})", "weight must be a number, not 1e999"},
      {R"({"op":"expire","before":"3/4/2024"})",
       R"(before must be Unix seconds or a date such as 2024-03-31, not "3/4/2024")"},
      {"[]", "a request must be an object, not a list"},
      {"{\"op\":tru}", "not valid JSON at byte 10: invalid literal"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_EQ(outcome(read_request(text)), "invalid: " + message);
  }
  EXPECT_EQ(outcome(read_request(R"({"op":"drop"})", "stats")),
            R"(invalid: op must be "stats" here, not "drop")");
  EXPECT_EQ(outcome(read_request(std::string(1'000'000, '['))),
            "too_large: JSON is nested more than 32 deep");
}

TEST(Json, ReadsBackEveryOperationThatItWrites) {
  for (const Operation& operation : operations()) {
    const std::string text = write(must(read_request("{}", operation.name)));
    EXPECT_EQ(write(must(read_request(text))), text);
  }
}

TEST(Json, WritesAnswersOnOneLineWithoutAbsentFields) {
  const Recommendations answer{.items = {{"a\"\n茶", 0.25}, {"[", 100000}}};
  EXPECT_EQ(write(Answer{answer}),
            R"({"items":[{"id":"a\"\n茶","score":0.25},{"id":"[","score":100000}],)"
            R"("users":[],"unknown":[],"algorithm":"spread"})");
  EXPECT_EQ(write(Error{Code::not_found, "no \xff"}),
            R"({"error":{"code":"not_found","message":"no �"}})");
}

TEST(Json, ListsTheFieldsOfEachOperation) {
  const auto& fields = std::ranges::find(operations(), "evaluate", &Operation::name)->fields;
  const auto field = [&](const char* name) {
    return *std::ranges::find(fields, name, &Field::name);
  };
  EXPECT_TRUE(field("items").list && field("items").kind == Kind::seed);
  EXPECT_EQ(field("rank").choices, (std::vector<std::string>{"visits", "consensus", "trust"}));
  EXPECT_EQ(field("top").default_value, "10");
  EXPECT_EQ(field("test").kind, Kind::other);
}

TEST(JsonNumbers, MinusZeroKeepsItsSign) {
  const auto request = json::read_request(R"({"op":"add","user":-0,"item":0,"weight":-0})");
  const auto& add = std::get<Add>(std::get<Batch>(request.value()).changes.at(0));
  EXPECT_EQ(add.user, "-0");
  EXPECT_TRUE(std::signbit(add.weight));
}

}  // namespace
}  // namespace forage::json
