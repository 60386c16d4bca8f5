#include <gmock/gmock.h>

#include <cmath>

#include "engine/evaluate/nelder_mead.hpp"
#include "forage/files.hpp"
#include "tests/support/graph_model.hpp"
#include "tests/support/random_changes.hpp"
#include "tests/support/scratch_database.hpp"

namespace forage::test {
namespace {

using testing::StartsWith;

Evaluate evaluating(const Recommend& settings, const std::function<void(Evaluate&)>& set) {
  Evaluate request{settings};
  set(request);
  return request;
}

Evaluate against(std::vector<TestCase> test, const Recommend& settings) {
  return evaluating(settings, [&](Evaluate& request) { request.test = std::move(test); });
}

Evaluate holding_out(double share, const Recommend& settings = {}) {
  return evaluating(settings, [&](Evaluate& request) { request.holdout = share; });
}

TEST(Evaluate, MarksAreMeansOverUsersWithTestItems) {
  ScratchDatabase database;
  database.write({Add{"u", "a"}, Add{"v", "a"}, Add{"w", "a"}, Add{"u", "b"}, Add{"v", "b"},
                  Add{"u", "c"}, Add{"u", "d"}});
  // w is offered b and c; a stranger, a and b.
  const Evaluation marks = must(database->evaluate(
      against({{"w", {"c", "unheard-of"}}, {"stranger", {"d"}}, {"w", {"d", "c"}}, {"v", {}}},
              {.algorithm = Algorithm::popular, .top = 2})));
  const double second = 1 / std::log2(3);
  EXPECT_EQ(marks.users, 2U);
  EXPECT_DOUBLE_EQ(marks.recall, 1.0 / 3 / 2);
  EXPECT_DOUBLE_EQ(marks.ndcg, second / (1 + second) / 2);
  EXPECT_DOUBLE_EQ(marks.precision, 0.25);
  EXPECT_DOUBLE_EQ(marks.hit_rate, 0.5);
  EXPECT_DOUBLE_EQ(marks.coverage, 0.75);
}

TEST(Evaluate, HoldingOutAUsersLatestEdgesEqualsRemovingThem) {
  ScratchDatabase database;
  std::vector<Change> rows = RandomChanges(8, 80, 60).edges(700);
  TestCase latest{.user = "ana"};
  for (int n = 0; n < 40; ++n) {
    const std::string item = "i" + std::to_string(n);
    rows.emplace_back(Add{"ana", item, 1, Time{std::chrono::seconds{n * 7 % 40}}});
    rows.emplace_back(Add{"buyer of " + item, item});
    if (n * 7 % 40 >= 30) latest.items.push_back(item);
  }
  database.write(rows);
  database.write({Forget{.user = "u0"}, Forget{.user = "u1"}});

  const auto evaluate_all = [&](Evaluate request) {
    std::vector<double> marks;
    for (const Algorithm algorithm : {Algorithm::spread, Algorithm::popular}) {
      request.algorithm = algorithm;
      request.top = 30;
      marks.push_back(must(database->evaluate(request)).ndcg);
    }
    return marks;
  };
  // The seed that makes the sample of one be ana.
  Evaluate held = holding_out(0.25);
  held.sample = 1;
  held.top = 1000;
  held.algorithm = Algorithm::popular;
  while (std::round(must(database->evaluate(held)).precision * 1000) != 10) {
    ASSERT_LT(++held.seed, 2000U);
  }

  const std::vector<std::string> before = contents_of(*database);
  const std::vector<double> masked = evaluate_all(held);
  EXPECT_EQ(contents_of(*database), before);
  for (const std::string& item : latest.items) database.write({Remove{"ana", item}});
  EXPECT_EQ(masked, evaluate_all(against({latest}, {})));
}

TEST(Evaluate, ColdUsersAreKnownOnlyByTheirTraits) {
  ScratchDatabase database;
  database.write({Add{"fox", "vole"}, Add{"stoat", "vole"}, Add{"swift", "gnat"},
                  Add{"bat", "moth"}, Tag{.user = "fox", .tags = {"legs"}},
                  Tag{.user = "stoat", .tags = {"legs"}}, Tag{.user = "swift", .tags = {"wings"}},
                  Tag{.user = "bat", .tags = {"wings"}}});
  const Evaluation marks = must(database->evaluate(evaluating(
      {.algorithm = Algorithm::tanimoto}, [](Evaluate& request) { request.cold = true; })));
  EXPECT_EQ(marks.users, 4U);
  EXPECT_EQ(marks.recall, 0.5);
}

TEST(Evaluate, MarksDoNotDependOnTheThreadCount) {
  std::vector<double> marks;
  for (const unsigned threads : {1, 3}) {
    ScratchDatabase database({.sync = false, .threads = threads});
    database.write(RandomChanges(9).edges(5000));
    const Comparison comparison = must(database->compare({}));
    ASSERT_EQ(comparison.algorithms.size(), 6U);
    marks.push_back(0);
    for (const Contender& one : comparison.algorithms) marks.back() += one.ndcg + one.coverage;
  }
  EXPECT_GT(marks.front(), 0);
  EXPECT_EQ(marks.front(), marks.back());
}

TEST(Evaluate, NeedsExactlyOneWayToTest) {
  ScratchDatabase database;
  EXPECT_THAT(outcome(database->evaluate({})), StartsWith("invalid: give exactly one"));
  EXPECT_THAT(outcome(database->evaluate(holding_out(1))), StartsWith("invalid: holdout"));
  EXPECT_EQ(must(database->evaluate(holding_out(0.2))).users, 0U);
}

TEST(Evaluate, SpreadBeatsLightGcnOnGowalla) {
  REQUIRE_PUBLIC_DATA();
  ScratchDatabase database;
  const FileOptions lists{.format = Format::lists};
  must(import_file(*database, public_data("gowalla/train.txt.gz"), {}, lists));
  std::vector<TestCase> test;
  RowFile file = must(RowFile::open(public_data("gowalla/test.txt.gz"), RowKind::edges, lists));
  for (std::vector<Change> rows; must(file.read(rows));) {
    for (const Change& row : rows)
      test.push_back({std::get<Add>(row).user, {std::get<Add>(row).item}});
  }

  const Evaluation marks = must(database->evaluate(against(test, {.top = 20})));
  EXPECT_EQ(marks.users, 29'858U);
  EXPECT_NEAR(marks.recall, 0.1902, 0.0002);
  EXPECT_NEAR(marks.ndcg, 0.1550, 0.0002);
}

TEST(Evaluate, TanimotoReproducesTheFoodWebExperiment) {
  REQUIRE_PUBLIC_DATA();
  ScratchDatabase database;
  must(import_file(*database, public_data("foodweb/mercure-interactions.csv"), {},
                   {.format = Format::baskets}));
  const Recommend settings{.algorithm = Algorithm::tanimoto,
                           .top = 5,
                           .include_seen = true,
                           .k = 3,
                           .neighbor_ties = NeighborTies::first};
  const Evaluation marks = must(database->evaluate(evaluating(settings, [](Evaluate& request) {
    request.leave_one_out = request.tiers = true;
    request.min_items = 3;
  })));
  EXPECT_EQ(marks.users, 686U);
  EXPECT_NEAR(marks.hit_rate, 0.8927, 0.00005);
}

TEST(Tune, TheSearchFollowsARidgeThatLiesAlongNoAxis) {
  const auto ridge = [](const Point& p) {
    return -100 * std::pow(p[0] - p[1], 2) - std::pow(p[0] + p[1] - 1.5, 2) - p[2];
  };
  const Point top = climb({0.1, 0.1, 0.5}, ridge, [] { return true; });
  EXPECT_LT(Point(std::abs(top - Point{0.75, 0.75, 0})).max(), 0.02);
}

TEST(Tune, StoresConstantsThatProveBetterUntilReset) {
  // Popularity is all there is to learn here, and the defaults discount it.
  ScratchDatabase database;
  RandomChanges random(10);
  Batch batch;
  for (int edge = 0; edge < 6000; ++edge) {
    batch.add("u" + std::to_string(edge % 1200),
              "i" + std::to_string(random.below(1 + random.below(1 + random.below(400)))));
  }
  database.write(batch.changes);
  const auto answer = [&] { return summary(must(database->recommend({.user = "u1"}))); };
  const std::string untuned = answer();

  // The budget is far more than the search needs to converge, so the clock decides nothing.
  const Tuning tuning = must(database->tune({.budget = std::chrono::hours{1}, .top = 5}));
  ASSERT_TRUE(tuning.stored);
  EXPECT_GT(tuning.tuned->recall + tuning.tuned->ndcg,
            tuning.current->recall + tuning.current->ndcg);
  database.reopen();
  EXPECT_NE(answer(), untuned);

  const Tuning again = must(database->tune({.budget = std::chrono::hours{1}, .top = 5}));
  EXPECT_EQ(again.stored,
            again.tuned->recall + again.tuned->ndcg > again.current->recall + again.current->ndcg);
  EXPECT_EQ(again.constants == tuning.constants, !again.stored);

  EXPECT_EQ(must(database->tune({.reset = true})).constants.at("vote"), 1.2);
  EXPECT_EQ(answer(), untuned);
}

TEST(Tune, NeedsEnoughUsersToJudgeBy) {
  ScratchDatabase database;
  database.write({Add{"ana", "kettle"}, Add{"ana", "teapot"}});
  EXPECT_THAT(outcome(database->tune()), StartsWith("invalid: tuning needs 40 users"));
}

}  // namespace
}  // namespace forage::test
