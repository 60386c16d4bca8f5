// What every algorithm owes its users.

#include <gmock/gmock.h>

#include <ranges>

#include "forage/limits.hpp"
#include "tests/support/graph_model.hpp"
#include "tests/support/random_changes.hpp"
#include "tests/support/scratch_database.hpp"

namespace forage::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;
using testing::StartsWith;
using Ids = std::vector<std::string>;

Time at(std::int64_t seconds) { return Time{std::chrono::seconds{seconds}}; }

class Recommending : public testing::TestWithParam<Algorithm> {
 protected:
  Recommendations answer(Recommend request) {
    request.algorithm = GetParam();
    return must(database->recommend(std::move(request)));
  }
  Ids items(Recommend request) { return ids(answer(std::move(request)).items); }

  /// Returns all that u5 can be recommended, in order.
  Ids fill_shop() {
    std::vector<Change> edges = RandomChanges(7, 60, 120).edges(900);
    // One huge weight would draw all of Emu's walkers to a few items.
    for (Change& edge : edges)
      std::get<Add>(edge).weight = std::min(std::get<Add>(edge).weight, 3.0);
    database.write(edges);
    const Ids all = items({.user = "u5", .top = 1000});
    EXPECT_GT(all.size(), 24U);
    return all;
  }

  void add_baskets(std::string_view prefix, int count, const Ids& basket) {
    Batch batch;
    for (int n = 0; n < count; ++n) {
      for (const std::string& item : basket)
        batch.add(std::string(prefix) + std::to_string(n), item);
    }
    database.write(batch.changes);
  }

  ScratchDatabase database;
};

/// All but `popular`.
class Personal : public Recommending {};

TEST_P(Recommending, FiltersNeverShortenAnAnswerWhileCandidatesRemain) {
  const Ids all = fill_shop();
  const Ids leaders(std::from_range, all | std::views::take(12));
  const Ids others(std::from_range, all | std::views::drop(12));
  const Ids next(std::from_range, others | std::views::take(10));
  for (const auto& item : all) {
    database.write(
        {Tag{.item = item, .tags = {std::ranges::contains(leaders, item) ? "lead" : "tail"}}});
  }

  EXPECT_EQ(items({.user = "u5", .exclude = leaders}), next);
  EXPECT_EQ(items({.user = "u5", .only = others}), next);
  EXPECT_EQ(items({.user = "u5", .tags = {"tail", "unheard-of"}}), next);
  EXPECT_EQ(items({.user = "u5", .without_tags = {"lead"}}), next);
  EXPECT_THAT(items({.user = "u5", .only = Ids{}}), IsEmpty());
  EXPECT_THAT(items({.user = "u5", .tags = {"unheard-of"}}), IsEmpty());
  for (const auto& item : leaders) database.write({Hide{item}});
  EXPECT_EQ(items({.user = "u5"}), next);
}

TEST_P(Recommending, AShortAnswerIsNeverPadded) {
  add_baskets("u", 3, {"seen", "hidden", "disliked", "fresh"});
  database.write({Add{"ana", "seen"}, Add{"ana", "disliked", -1}, Hide{"hidden"}});
  EXPECT_THAT(items({.user = "ana", .top = limits::top}), ElementsAre("fresh"));
  EXPECT_THAT(items({.user = "ana", .include_seen = true}),
              testing::UnorderedElementsAre("seen", "fresh"));
  EXPECT_THAT(items({.items = {"hidden", {"seen", -1}, {"disliked", 0}}}), ElementsAre("fresh"));
}

TEST_P(Recommending, PagesNeitherRepeatNorSkip) {
  const Ids all = fill_shop();
  for (const std::uint64_t size : {1, 5, 10}) {
    Ids paged;
    for (std::uint64_t offset = 0; offset < all.size() + size; offset += size) {
      paged.append_range(items({.user = "u5", .top = size, .offset = offset}));
    }
    EXPECT_EQ(paged, all);
  }
  EXPECT_THAT(items({.user = "u5", .top = 0}), IsEmpty());
}

TEST_P(Recommending, AHiddenForgottenOrExpiredItemIsGoneFromTheNextAnswer) {
  for (const char* user : {"ben", "cy"}) {
    database.write({Add{user, "seed"}, Add{user, "hidden"}, Add{user, "forgotten"},
                    Add{user, "expired", 1, at(5)}, Add{user, "kept"}});
  }
  const auto expect_answers = [&](const Ids& expected) {
    for (const char* seed : {"seed", "typo"}) {
      EXPECT_THAT(items({.items = {seed}, .exclude = {"seed"}}),
                  testing::UnorderedElementsAreArray(expected));
    }
  };
  expect_answers({"hidden", "forgotten", "expired", "kept"});
  database.write({Hide{"hidden"}});
  expect_answers({"forgotten", "expired", "kept"});
  database.write({Forget{.item = "forgotten"}});
  expect_answers({"expired", "kept"});
  database.write({Expire{at(6)}});
  expect_answers({"kept"});
  database.write({Unhide{"hidden"}});
  expect_answers({"hidden", "kept"});
}

TEST_P(Recommending, UnknownIdsAreReportedAndFallBackToPopularItems) {
  EXPECT_THAT(items({.user = "ana"}), IsEmpty());
  add_baskets("u", 2, {"7", "3"});
  database.write({Add{"ben", "3"}, Weigh{"untouched", 2}});

  const Recommendations unknown = answer({.user = "0", .items = {"1", "untouched"}});
  EXPECT_THAT(unknown.unknown, ElementsAre("0", "1", "untouched"));
  EXPECT_EQ(unknown.algorithm, Algorithm::popular);
  EXPECT_THAT(ids(unknown.items), ElementsAre("3", "7"));

  const Recommendations partly = answer({.items = {"typo", "3"}});
  EXPECT_THAT(partly.unknown, ElementsAre("typo"));
  EXPECT_EQ(partly.algorithm, GetParam());
  EXPECT_THAT(ids(partly.items), ElementsAre("7"));
}

TEST_P(Recommending, MinSupportCountsDistinctUsers) {
  add_baskets("u", 3, {"seed", "common"});
  database.write({Add{"u0", "rare", 50}, Add{"u0", "pair"}, Add{"u1", "pair"}});
  EXPECT_THAT(items({.items = {"seed"}, .min_support = 2}),
              testing::UnorderedElementsAre("common", "pair"));
  EXPECT_THAT(items({.items = {"seed"}, .min_support = 3}), ElementsAre("common"));
}

TEST_P(Recommending, ABotNeitherFailsNorTakesOverOtherPeoplesAnswers) {
  add_baskets("u", 20, {"kettle", "teapot", "cup"});
  std::vector<Change> rows{Add{"ana", "kettle"}, Add{"bot", "kettle", 1000}};
  for (int n = 0; n < 100'000; ++n) rows.emplace_back(Add{"bot", "junk" + std::to_string(n), 1000});
  must(database.import(rows));

  EXPECT_THAT(items({.user = "ana", .top = 2}), testing::UnorderedElementsAre("teapot", "cup"));
  database.write({Add{"bot", "kettle"}, Weigh{"cup", 2}});
  EXPECT_THAT(items({.user = "ana", .top = 2}), testing::UnorderedElementsAre("teapot", "cup"));
  EXPECT_EQ(answer({.user = "bot", .explain = true}).algorithm, GetParam());
}

TEST_P(Recommending, ABestsellerOfOneTimeBuyersStillGetsRelatedItems) {
  add_baskets("fan", 150, {"bestseller", "sequel"});
  add_baskets("once", 5000, {"bestseller"});
  add_baskets("other", 100, {"unrelated"});
  EXPECT_THAT(items({.items = {"bestseller"}, .top = 1}), ElementsAre("sequel"));
}

TEST_P(Recommending, OddIdsAndLargeCountsSurvive) {
  const Ids odd{"007", "7",     "7.0",  "1e3",   "18446744073709551616",
                "a,b", "\"q\"", "x::y", "茶 🍵", " "};
  add_baskets("u", 2, odd);
  database.write({Add{"u0", "7", 0x1p31}, Add{"u0", "7", 0x1p32}});
  database.reopen();
  EXPECT_EQ(must(database->show({.item = "7"})).edges.at(0).weight, 0x1p31 + 0x1p32 + 1);
  EXPECT_THAT(items({.items = {"007"}, .include_seen = true}),
              testing::UnorderedElementsAreArray(odd));
}

TEST_P(Personal, AUserCreatedAMomentAgoGetsPersonalRecommendations) {
  add_baskets("many", 30, {"bread", "butter"});
  add_baskets("few", 2, {"kettle", "teapot"});
  EXPECT_THAT(items({.user = "ana", .fallback = false}), IsEmpty());
  database.write({Add{"ana", "kettle"}});
  EXPECT_THAT(items({.user = "ana"}), ElementsAre("teapot"));
}

TEST_P(Personal, EqualScoresGoByWhichIdCameFirst) {
  add_baskets("u", 1, {"seed", "z", "a", "m"});
  EXPECT_THAT(items({.items = {"seed"}, .rank = Rank::consensus}), ElementsAre("z", "a", "m"));
}

TEST_P(Personal, ExplainNamesTheSeedsThatLedToEachItem) {
  add_baskets("tea", 3, {"kettle", "teapot", "mug"});
  add_baskets("coffee", 1, {"grinder", "beans", "mug"});
  Recommend request{.items = {{"kettle", 3}, "grinder"}, .explain = true};
  const Recommendations explained = answer(request);
  std::map<std::string, Ids> because;
  for (const Scored& item : explained.items) because[item.id] = item.because.value();
  EXPECT_EQ(because,
            (std::map<std::string, Ids>{
                {"teapot", {"kettle"}}, {"beans", {"grinder"}}, {"mug", {"kettle", "grinder"}}}));
  request.explain = false;
  EXPECT_EQ(summary(answer(request)), summary(explained));
}

TEST_P(Personal, TopUsersLeavesOutTheAskerAndTheExcluded) {
  fill_shop();
  Ids users = ids(answer({.user = "u5", .top_users = 1000}).users);
  ASSERT_THAT(users, SizeIs(testing::Gt(4)));
  EXPECT_THAT(users, Not(Contains("u5")));
  const Recommendations without =
      answer({.user = "u5", .top_users = 3, .exclude_users = {users[0]}});
  EXPECT_THAT(ids(without.users), ElementsAre(users[1], users[2], users[3]));
}

TEST_P(Personal, HalfLifeMakesOlderSeedsCountLess) {
  add_baskets("then", 3, {"cot", "rattle"});
  add_baskets("now", 1, {"bike", "helmet"});
  database.write({Add{"ana", "cot", 4, at(0)}, Add{"ana", "bike", 1, at(1000)}});
  EXPECT_THAT(items({.user = "ana", .top = 1}), ElementsAre("rattle"));
  // Tanimoto compares sets, in which a seed has no weight to lose.
  EXPECT_THAT(items({.user = "ana", .top = 1, .half_life = Duration{100}}),
              ElementsAre(GetParam() == Algorithm::tanimoto ? "rattle" : "helmet"));
}

TEST(Requests, WhatMakesNoSenseIsRefusedByName) {
  ScratchDatabase database;
  const auto verdict = [&](Recommend request) {
    return outcome(database->recommend(std::move(request)));
  };
  EXPECT_THAT(verdict({}), StartsWith("invalid: give a user"));
  EXPECT_EQ(verdict({.algorithm = Algorithm::popular}), "ok");
  EXPECT_THAT(verdict({.user = "ana", .draws = 0}), StartsWith("invalid: draws"));
  EXPECT_THAT(verdict({.user = "ana", .draws = 1'000'000, .depth = 11}),
              StartsWith("too_large: draws × depth"));
  EXPECT_THAT(verdict({.user = "ana", .stranger_weight = -1}),
              StartsWith("invalid: stranger_weight"));
  EXPECT_THAT(verdict({.user = "ana", .trait_weight = std::nan("")}),
              StartsWith("invalid: trait_weight"));
  EXPECT_THAT(verdict({.user = "ana", .half_life = Duration{0}}), StartsWith("invalid: half_life"));
  EXPECT_THAT(verdict({.user = "ana", .graph = "typo"}), StartsWith("not_found: no graph"));
}

using enum Algorithm;
INSTANTIATE_TEST_SUITE_P(, Recommending,
                         testing::Values(spread, bird, emu, weaver, tanimoto, popular),
                         AlgorithmName());
INSTANTIATE_TEST_SUITE_P(, Personal, testing::Values(spread, bird, emu, weaver, tanimoto),
                         AlgorithmName());

}  // namespace
}  // namespace forage::test
