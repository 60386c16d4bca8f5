#include <gmock/gmock.h>

#include <cmath>
#include <ranges>
#include <set>

#include "tests/support/graph_model.hpp"
#include "tests/support/random_changes.hpp"
#include "tests/support/scratch_database.hpp"

namespace forage::test {
namespace {

using testing::ElementsAre;
using testing::Pair;
using Scores = std::map<std::string, double>;

/// `spread` as the manual states it, on maps and in double precision.
class SlowSpread {
 public:
  SlowSpread(const GraphModel& model, const std::string& asker) {
    for (const auto& [user, row] : model.edges) {
      for (const auto& [item, edge] : likes(row)) {
        strengths_[user][item] = std::log2(1 + edge.weight);
        ++degrees_[item];
      }
    }
    for (const auto& [seed, strength] : strengths_[asker]) {
      pulls_[seed] = strength * std::pow(degrees_[seed], -0.35);
    }
    // A seed reaches only its newest users. Where that matters, their names are in that order.
    Scores given;
    for (const auto& [seed, pull] : pulls_) {
      const auto reach = std::max<std::ptrdiff_t>(100, 100'000 / std::ssize(pulls_));
      for (const auto& [user, edge] :
           likes(model.users_of(seed)) | std::views::reverse | std::views::take(reach)) {
        given[user] += pull;
      }
    }
    for (const auto& [user, amount] : given) {
      if (user != asker && degree(user) > 1) users[user] = amount * discount(user);
    }

    Scores votes = nearest_voters();
    Scores totals = count(votes);
    if (pulls_.size() >= 10) totals = count(vote_again(votes, totals));
    for (const auto& [item, total] : totals) {
      const double score = total * std::pow(degrees_[item], -0.22) * model.item_weight(item);
      if (score > 0 && !model.items_of(asker).contains(item)) items[item] = score;
    }
  }

  Scores items;
  Scores users;
  bool ran_out_of_budget = false;

 private:
  double degree(const std::string& user) { return static_cast<double>(strengths_[user].size()); }
  double discount(const std::string& user) { return std::pow(degree(user) + 5, -0.65); }

  Scores nearest_voters() {
    std::multimap<double, std::string, std::greater<>> by_nearness;
    for (const auto& [user, nearness] : users) by_nearness.emplace(nearness, user);
    Scores votes;
    for (double budget = 20'000; const auto& [nearness, user] : by_nearness) {
      ran_out_of_budget = budget <= 0;
      if (ran_out_of_budget) break;
      budget -= degree(user) + 10;
      votes[user] = std::pow(nearness, 1.2);
    }
    return votes;
  }

  Scores count(const Scores& votes) {
    Scores totals;
    for (const auto& [user, vote] : votes) {
      const auto strengths = strengths_[user] | std::views::values;
      const double mean = std::ranges::fold_left(strengths, 0.0, std::plus{}) / degree(user);
      for (const auto& [item, strength] : strengths_[user]) totals[item] += vote * strength / mean;
    }
    return totals;
  }

  Scores vote_again(Scores votes, Scores totals) {
    for (auto& [user, vote] : votes) {
      double seeds = 0;
      double others = 0;
      for (const auto& [item, strength] : strengths_[user]) {
        if (pulls_.contains(item)) {
          seeds += pulls_[item] * std::pow(totals[item], -0.15);
        } else {
          others += totals[item] * std::pow(degrees_[item], -0.4);
        }
      }
      vote = others == 0
                 ? 0
                 : std::pow(seeds * discount(user), 1.2) * std::sqrt(vote * degree(user) / others);
    }
    return votes;
  }

  std::map<std::string, Scores> strengths_;
  Scores degrees_;
  Scores pulls_;
};

void expect_near(const Scores& actual, const Scores& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  for (const auto& [id, score] : expected) EXPECT_NEAR(actual.at(id), score, score * 1e-4) << id;
}

class Neighborhoods : public testing::Test {
 protected:
  void write(const std::vector<Change>& changes) {
    model.apply(changes);
    database.write(changes);
  }

  void write_baskets(const std::map<std::string, std::string>& baskets) {
    for (const auto& [user, items] : baskets) {
      for (const char item : items) write({Add{user, std::string(1, item)}});
    }
  }

  /// Returns whether the budget mattered.
  bool expect_slow_spread(const std::string& user) {
    const SlowSpread slow(model, user);
    const Recommendations answer = must(
        database->recommend({.user = user, .top = 10'000, .top_users = 10'000, .fallback = false}));
    expect_near(scores_of(answer.items), slow.items);
    expect_near(scores_of(answer.users), slow.users);
    return slow.ran_out_of_budget;
  }

  Scores tanimoto(Recommend request) {
    request.algorithm = Algorithm::tanimoto;
    return scores_of(must(database->recommend(std::move(request))).items);
  }

  GraphModel model;
  ScratchDatabase database;
};

TEST_F(Neighborhoods, SpreadMatchesASlowImplementationOnRandomGraphs) {
  RandomChanges random(5, 50, 60);
  for (int round = 0; round < 6; ++round) {
    write(random.edges(120));
    if (round >= 3) write({Weigh{random.item(), random.below(4) * 0.5}});
    for (int query = 0; query < 8; ++query) expect_slow_spread(random.user());
  }
}

TEST_F(Neighborhoods, SpreadTakesTheNearestUsersWhileItsBudgetLasts) {
  // The model orders equally near users by name, and the database by which it saw first.
  std::set<std::string> users;
  for (int n = 0; n < 1000; ++n) users.insert("u" + std::to_string(n));
  for (const std::string& user : users) write({Tag{.user = user, .tags = {"early"}}});
  write(RandomChanges(6, 1000, 300).edges(40'000));
  EXPECT_TRUE(expect_slow_spread("u7"));
  EXPECT_TRUE(expect_slow_spread("u0"));
}

TEST_F(Neighborhoods, SpreadSeedsFromTheLatestThousandEdgesAndReachesTheLastHundredUsers) {
  Batch batch;
  const Time then{std::chrono::seconds{1}};
  batch.add("ana", "old", 1, then).add("ben", "old").add("ben", "old-company");
  for (int n = 0; n < 1000; ++n) batch.add("ana", "i" + std::to_string(n));
  for (int n = 0; n < 150; ++n) {
    batch.add("u" + std::to_string(n), "i0")
        .add("u" + std::to_string(n), "by-" + std::to_string(n));
  }
  database.write(batch.changes);

  const Scores items = scores_of(must(database->recommend({.user = "ana", .top = 1000})).items);
  EXPECT_EQ(items.size(), 100U);
  EXPECT_TRUE(items.contains("by-50"));
  EXPECT_FALSE(items.contains("by-49") || items.contains("old-company"));
}

TEST_F(Neighborhoods, TanimotoLetsTheKNearestVote) {
  write_baskets({{"ana", "abc"}, {"ben", "abcd"}, {"cy", "abde"}, {"dee", "afg"}, {"eve", "xy"}});
  EXPECT_THAT(tanimoto({.user = "ana", .k = 1}), ElementsAre(Pair("d", 1)));
  EXPECT_THAT(tanimoto({.user = "ana", .k = 2}), ElementsAre(Pair("d", 2), Pair("e", 1)));
  EXPECT_EQ(tanimoto({.user = "ana", .k = 99}), (Scores{{"d", 2}, {"e", 1}, {"f", 1}, {"g", 1}}));
  EXPECT_EQ(tanimoto({.user = "ana", .items = {"x"}, .k = 1}), (Scores{{"y", 1}}));

  const auto nearest =
      must(database->recommend({.user = "ana", .algorithm = Algorithm::tanimoto, .top_users = 9}));
  expect_near(scores_of(nearest.users), {{"ben", 0.75}, {"cy", 0.4}, {"dee", 0.2}});
}

TEST_F(Neighborhoods, TanimotoNeighborsTiedAtTheKthPlaceShareTheRemainingVotes) {
  write_baskets({{"ana", "ab"}, {"ben", "abw"}, {"cy", "axz"}, {"dee", "ayz"}, {"eve", "bxz"}});
  EXPECT_EQ(tanimoto({.user = "ana", .k = 2}),
            (Scores{{"w", 1}, {"x", 2.0 / 3}, {"y", 1.0 / 3}, {"z", 1}}));
  EXPECT_EQ(tanimoto({.user = "ana", .k = 2, .neighbor_ties = NeighborTies::first}),
            (Scores{{"w", 1}, {"x", 1}, {"z", 1}}));
}

TEST_F(Neighborhoods, TanimotoWeighsTraitsAndCanGoByThemAlone) {
  write_baskets({{"fox", "ab"}, {"owl", "abc"}, {"stoat", "de"}});
  write({Tag{.user = "fox", .tags = {"fur", "night"}},
         Tag{.user = "owl", .tags = {"wings", "night"}},
         Tag{.user = "stoat", .tags = {"fur", "night"}}, Tag{.user = "weasel", .tags = {"wings"}}});
  EXPECT_EQ(tanimoto({.user = "fox", .k = 1, .trait_weight = 0.4}), (Scores{{"c", 1}}));
  EXPECT_EQ(tanimoto({.user = "fox", .k = 1, .trait_weight = 0.6}), (Scores{{"d", 1}, {"e", 1}}));
  EXPECT_EQ(tanimoto({.user = "weasel"}), (Scores{{"a", 1}, {"b", 1}, {"c", 1}}));

  const std::vector<std::string> traits{"fur", "night", "unheard-of"};
  const auto answer = must(
      database->recommend({.algorithm = Algorithm::tanimoto, .top_users = 9, .user_tags = traits}));
  expect_near(scores_of(answer.users), {{"fox", 2.0 / 3}, {"stoat", 2.0 / 3}, {"owl", 0.25}});
}

}  // namespace
}  // namespace forage::test
