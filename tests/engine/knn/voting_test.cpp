#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/json/codec.hpp"
#include "engine/knn/nearest.hpp"
#include "tests/engine/knn/lab.hpp"

namespace forage::test {
namespace {

using testing::Contains;
using testing::DoubleEq;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

/// Specimens on a line, named "0", "1" and so on. An empty label is none.
std::vector<Put> line(std::initializer_list<std::pair<const char*, double>> points) {
  std::vector<Put> specimens;
  for (const auto& [label, x] : points) {
    specimens.push_back({.id = std::to_string(specimens.size()), .vector = {x}});
    if (*label != '\0') specimens.back().label = label;
  }
  return specimens;
}

/// On a small grid, so that distances and votes tie all the time.
std::vector<Put> grid(std::size_t count) {
  Dice dice(count);
  std::vector<Put> specimens(count);
  for (std::size_t i = 0; i < count; ++i) {
    specimens[i] = {
        .id = std::to_string(i),
        .label = std::string(1, "aaabbc"[dice.below(6)]),
        .vector = {static_cast<double>(dice.below(9)), static_cast<double>(dice.below(9))}};
  }
  return specimens;
}

TEST(Nearest, SharesTheKthPlaceOrGivesItToTheEarliest) {
  std::vector<knn::Candidate> candidates{{2, 9}, {3, 0}, {2, 4}, {1, 7}, {2, 5}};
  const knn::Nearest shared = knn::choose_nearest(candidates, 3);
  EXPECT_EQ(shared.neighbors.size(), 4);
  EXPECT_EQ(shared.share(0), 1);
  EXPECT_DOUBLE_EQ(shared.share(1), 2.0 / 3);

  const knn::Nearest first = knn::choose_nearest(candidates, 2, NeighborTies::first);
  ASSERT_EQ(first.neighbors.size(), 2);
  EXPECT_EQ(first.neighbors[1].index, 4);
  EXPECT_EQ(first.share(1), 1);
}

TEST(Classify, SharesTheLastVoteAmongTiedNeighbours) {
  Lab lab(line({{"a", 1}, {"b", 2}, {"b", -2}, {"c", 2}, {"c", 9}}));
  const Classification result = must(lab->classify({.vector = {0}, .k = 2}));
  EXPECT_THAT(result.majority->votes, ElementsAre(Pair("a", 1), Pair("b", DoubleEq(2.0 / 3)),
                                                  Pair("c", DoubleEq(1.0 / 3))));
  EXPECT_DOUBLE_EQ(result.weighted->votes.at("b"), 1.0 / 3);
  EXPECT_EQ(result.neighbors.size(), 4);
}

TEST(Classify, LetsTwinsAloneCastTheWeightedVote) {
  Lab lab(line({{"x", 0}, {"a", 0}, {"b", 1e-9}, {"b", 1e-8}}));
  const Classification result = must(lab->classify({.id = "0", .k = 3}));
  EXPECT_THAT(result.weighted->votes, ElementsAre(Pair("a", 1)));
  EXPECT_EQ(result.majority->label, "b");
}

TEST(Classify, ReportsRemovesOrBreaksATie) {
  Lab lab(line({{"b", 1}, {"a", -1}}));
  const auto verdict = [&](Ties ties, std::uint64_t seed = 0) {
    return *must(lab->classify({.vector = {0}, .k = 2, .ties = ties, .seed = seed})).majority;
  };
  EXPECT_THAT(verdict(Ties::report).tied, ElementsAre("a", "b"));
  EXPECT_EQ(verdict(Ties::report).label, std::nullopt);
  EXPECT_THAT(verdict(Ties::remove).tied, IsEmpty());
  EXPECT_EQ(verdict(Ties::remove).label, std::nullopt);
  int picks_of_a = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed)
    picks_of_a += verdict(Ties::random, seed).label == "a" ? 1 : 0;
  EXPECT_NEAR(picks_of_a, 200, 35);
}

TEST(Classify, LeavesUnlabelledSpecimensToNeighbors) {
  Lab lab(line({{"", 0}, {"", 1}, {"a", 5}}));
  EXPECT_THAT(ids_of(must(lab->neighbors({.id = "0"})).neighbors), ElementsAre("1", "2"));
  const Classification result = must(lab->classify({.id = "0"}));
  EXPECT_THAT(ids_of(result.neighbors), ElementsAre("2"));
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("k is 10, but only 1")));
  EXPECT_THAT(outcome(lab->classify({.id = "2"})), HasSubstr("no other labelled specimens"));
}

TEST(Classify, SaysWhatIsWrongWithAQuestion) {
  Lab lab(line({{"a", 0}, {"a", 1}}));
  EXPECT_THAT(outcome(lab->classify({})), HasSubstr("exactly one of"));
  EXPECT_THAT(outcome(lab->classify({.id = "0", .vector = {1}})), HasSubstr("exactly one of"));
  EXPECT_THAT(outcome(lab->classify({.id = "7"})),
              HasSubstr("not_found: there is no specimen \"7\""));
  EXPECT_THAT(outcome(lab->classify({.id = "0", .k = 0})), HasSubstr("k must be"));
  EXPECT_THAT(outcome(lab->classify({.id = "0", .balanced = 10'001})), HasSubstr("too_large"));
  EXPECT_THAT(outcome(lab->classify({.id = "0", .sample_size = 1})), HasSubstr("needs balanced"));
  EXPECT_THAT(outcome(lab->classify({.vector = {std::nan("")}})), HasSubstr("finite"));
  EXPECT_THAT(outcome(lab->classify({.unknowns = {{.id = "0"}, {.id = "u", .vector = {1, 2}}}})),
              HasSubstr("unknown \"u\": the specimen has a vector of 2 numbers"));
  EXPECT_THAT(outcome(lab->classify({.id = "0", .collection = "other"})), HasSubstr("not_found"));
}

TEST(Classify, BalancedGivesEachLabelItsShareOfTheRounds) {
  // The one `b` is nearest unless the round draws the first of the four `a`.
  Lab lab(line({{"a", 1}, {"b", 2}, {"a", 3}, {"a", 4}, {"a", 5}, {"a", 0}}));
  const Verdict verdict = *must(lab->classify({.id = "5", .k = 1, .balanced = 4000})).majority;
  EXPECT_EQ(verdict.label, "b");
  EXPECT_NEAR(verdict.votes.at("a"), 0.25, 0.025);
  EXPECT_DOUBLE_EQ(verdict.votes.at("a") + verdict.votes.at("b"), 1);
}

TEST(Validate, AgreesWithClassifyingEachSpecimenAtEachK) {
  Lab lab(grid(60));
  for (const Ties ties : {Ties::report, Ties::remove, Ties::random}) {
    const Validation result =
        must(lab->validate({.k_max = 6, .ties = ties, .seed = 3, .details = true}));
    ASSERT_EQ(result.details->size(), 360);
    std::vector<std::uint64_t> correct(6);
    for (const Trial& trial : *result.details) {
      const auto alone =
          must(lab->classify({.id = trial.id, .k = trial.k, .ties = ties, .seed = 3}));
      ASSERT_EQ(trial.majority.label, alone.majority->label);
      ASSERT_EQ(trial.majority.tied, alone.majority->tied);
      ASSERT_EQ(trial.weighted.label, alone.weighted->label);
      correct[trial.k - 1] += trial.majority.label == trial.label ? 1 : 0;
    }
    for (const ValidationStep& step : result.steps)
      EXPECT_EQ(step.majority.correct, correct[step.k - 1]);
  }
}

TEST(Validate, BalancedRoundIsAPlainValidationOfTheSpecimensDrawn) {
  // The common label lies apart, so the search must go deep to find enough neighbours for it.
  std::vector<Put> specimens = grid(900);
  for (Put& put : specimens) {
    const int number = std::stoi(put.id);
    put.label = number < 840 ? "common" : "rare" + std::to_string(number % 20);
    put.vector[0] += number < 840 ? 100 + number / 1000.0 : 0;
  }
  Lab lab(specimens);
  const Validation balanced = must(lab->validate({.k_max = 5, .balanced = 300, .details = true}));
  for (const std::uint64_t round : {1, 300}) {
    std::vector<Put> drawn;
    for (const Trial& trial : *balanced.details) {
      if (trial.round == round && trial.k == 1) drawn.push_back(specimens[std::stoul(trial.id)]);
    }
    ASSERT_EQ(drawn.size(), 21 * 3);
    for (const ValidationStep& step : must(Lab(drawn)->validate({.k_max = 5})).steps) {
      EXPECT_EQ(step.majority.accuracy, balanced.steps[step.k - 1].majority.rounds->at(round - 1));
      EXPECT_EQ(step.weighted.accuracy, balanced.steps[step.k - 1].weighted.rounds->at(round - 1));
    }
  }
}

TEST(Validate, BandsArePercentilesOfTheRounds) {
  Lab lab(grid(90));
  const Accuracy accuracy =
      must(lab->validate({.balanced = 11, .percentiles = {5, 90}, .details = true}))
          .steps[2]
          .weighted;
  std::vector<double> rounds = *accuracy.rounds;
  std::ranges::sort(rounds);
  EXPECT_LT(rounds.front(), rounds.back());
  EXPECT_DOUBLE_EQ(*accuracy.low, (rounds[0] + rounds[1]) / 2);
  EXPECT_DOUBLE_EQ(*accuracy.high, rounds[9]);
  EXPECT_EQ(must(lab->validate()).steps[0].weighted.low, std::nullopt);
}

TEST(Validate, IgnoresTheNamesOfLabelsAndTheOrderOfRows) {
  std::vector<Put> specimens = grid(150);
  Lab plain(specimens);
  Dice dice(1);
  for (std::size_t i = 0; i < specimens.size(); ++i) {
    specimens[i].label->at(0) = static_cast<char>('z' - (specimens[i].label->at(0) - 'a'));
    std::swap(specimens[i], specimens[dice.below(i + 1)]);
  }
  Lab shuffled(specimens);
  for (const Validate& request :
       {Validate{}, Validate{.ties = Ties::random}, Validate{.balanced = 5}}) {
    EXPECT_EQ(json::write(Answer(Validation{.steps = must(plain->validate(request)).steps})),
              json::write(Answer(Validation{.steps = must(shuffled->validate(request)).steps})));
  }
}

TEST(Validate, GivesOneAnswerOnAnyNumberOfThreads) {
  Lab lab(grid(1200));
  std::set<std::string> answers;
  for (const unsigned threads : {1, 2, 7}) {
    lab.reopen({.threads = threads});
    answers.insert(json::write(must(lab->run(Validate{.ties = Ties::random, .balanced = 3}))));
  }
  EXPECT_EQ(answers.size(), 1);
}

TEST(Validate, CountsConfusionsAndTiesAtTheBestK) {
  Lab lab(line({{"a", 0}, {"a", 1}, {"a", 10}, {"b", 11}, {"b", 12}}));
  const BestStep best = must(lab->validate({.k_max = 1})).best.majority;
  EXPECT_EQ(best.accuracy, 0.6);
  EXPECT_THAT(best.confusion.at(0).predicted, ElementsAre(Pair("a", 2), Pair("b", 1)));
  EXPECT_THAT(best.confusion.at(1).predicted, ElementsAre(Pair("b", 1)));
  EXPECT_EQ(best.confusion[1].tied, 1);
}

TEST(Validate, ExplainsSmallCollectionsAndLabels) {
  Lab lab(line({{"a", 0}, {"a", 1}, {"a", 2}, {"lone", 9}}));
  const Validation all = must(lab->validate());
  EXPECT_EQ(all.steps.size(), 3);
  EXPECT_EQ(all.steps[0].majority.correct, 3);
  EXPECT_THAT(all.warnings, ElementsAre(HasSubstr("k stops at 3"), HasSubstr("\"lone\"")));
  EXPECT_THAT(outcome(lab->validate({.balanced = 5})), HasSubstr("leave out \"lone\""));
  EXPECT_THAT(outcome(lab->validate({.balanced = 5, .sample_size = 2})),
              HasSubstr("\"lone\" has only 1"));

  const Validation single = must(lab->validate({.without_labels = {"lone"}}));
  EXPECT_EQ(single.specimens, 3);
  EXPECT_THAT(single.warnings, Contains(HasSubstr("the only label")));
  EXPECT_THAT(outcome(lab->validate({.without_labels = {"lnoe"}})), HasSubstr("no specimen has"));
  EXPECT_THAT(outcome(lab->validate({.without_labels = {"a"}})), HasSubstr("no other labelled"));
  EXPECT_THAT(outcome(lab->validate({.percentiles = {95, 5}})), HasSubstr("the lower first"));
}

}  // namespace
}  // namespace forage::test
