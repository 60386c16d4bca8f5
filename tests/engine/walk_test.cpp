#include <gmock/gmock.h>

#include <cmath>
#include <ranges>

#include "tests/support/graph_model.hpp"
#include "tests/support/random_changes.hpp"
#include "tests/support/scratch_database.hpp"

namespace forage::test {
namespace {

using testing::Each;
using testing::IsEmpty;
using Distribution = std::map<std::string, double>;

Distribution normalized(Distribution weights) {
  std::erase_if(weights, [](const auto& entry) { return entry.second <= 0; });
  const double total = std::ranges::fold_left(weights | std::views::values, 0.0, std::plus{});
  for (auto& [id, weight] : weights) weight /= total;
  return weights;
}

class Walks : public testing::TestWithParam<Algorithm> {
 protected:
  void write(const std::vector<Change>& changes) {
    model.apply(changes);
    database.write(changes);
  }

  /// Item weights span six orders of magnitude; dee can only go to an item that weighs nothing.
  void write_small_graph() {
    write({Add{"ana", "a", 3},
           Add{"ana", "b"},
           Add{"ben", "a"},
           Add{"ben", "b", 5},
           Add{"ben", "c", 0.5},
           Add{"cy", "a", 2},
           Add{"cy", "c"},
           Add{"cy", "d", 9},
           Add{"cy", "b", -1},
           Add{"dee", "z"},
           Add{"eve", "d"},
           Add{"eve", "e", 1000},
           Add{"eve", "c"},
           Add{"ana", "own"},
           Add{"fay", "b"},
           Add{"fay", "z"},
           Weigh{"a", 1000},
           Weigh{"b", 300},
           Weigh{"c", 50},
           Weigh{"e", 0.001},
           Weigh{"own", 100},
           Weigh{"z", 0},
           Weigh{"d", 20},
           Befriend{"ana", "ben", 4},
           Befriend{"ana", "cy", 0.25},
           Befriend{"ana", "fay", 0}});
  }

  [[nodiscard]] Distribution referrers_of(const std::string& item, const Recommend& request) const {
    Distribution users;
    const std::string asker = request.user.value_or("");
    for (const auto& [user, edge] : likes(model.users_of(item))) {
      if (user == asker) continue;
      const bool is_friend =
          model.friends.contains(asker) && model.friends.at(asker).contains(user);
      const double trust = is_friend ? model.friends.at(asker).at(user) : request.stranger_weight;
      users[user] = request.algorithm == Algorithm::weaver ? trust : 1;
    }
    return normalized(users);
  }

  [[nodiscard]] Distribution items_of(const std::string& user, const Recommend& request) const {
    Distribution items;
    for (const auto& [item, edge] : likes(model.items_of(user))) {
      items[item] =
          model.item_weight(item) * (request.algorithm == Algorithm::emu ? edge.weight : 1);
    }
    return normalized(items);
  }

  /// The chance that a walker's last move is through each user to each item, as "user item".
  [[nodiscard]] Distribution last_moves(const Recommend& request) const {
    Distribution at;
    for (const Seed& seed : request.items) at[seed.id] += seed.weight;
    if (request.items.empty()) {
      for (const auto& [item, edge] : likes(model.items_of(*request.user))) at[item] = edge.weight;
    }
    for (auto& [item, weight] : at) weight *= model.item_weight(item);
    at = normalized(at);

    Distribution moves;
    for (std::uint64_t step = 0; step < request.depth; ++step) {
      moves.clear();
      for (const auto& [from, here] : std::exchange(at, {})) {
        for (const auto& [user, passed] : referrers_of(from, request)) {
          for (const auto& [to, reached] : items_of(user, request)) {
            moves[std::string(user).append(" ").append(to)] += here * passed * reached;
            at[to] += here * passed * reached;
          }
        }
      }
    }
    return moves;
  }

  /// A chi-square test on the last step, whose moves are independent of one another.
  void expect_exact_frequencies(Recommend request) {
    request.algorithm = GetParam();
    request.draws = 20'000;
    std::size_t earlier_moves = 0;
    for (request.depth = 1; request.depth <= 3; ++request.depth) {
      const Moves moves = must(database->walk(request));
      ASSERT_EQ(moves.items.size(), moves.referrers.size());
      Distribution expected = last_moves(request);
      Distribution observed;
      for (auto i = std::exchange(earlier_moves, moves.items.size()); i < moves.items.size(); ++i) {
        const std::string move = moves.referrers[i] + " " + moves.items[i];
        ASSERT_TRUE(expected.contains(move)) << move;
        ++observed[move];
      }
      expect_fit(observed, expected, static_cast<double>(request.draws));
    }
  }

  /// Rare moves are pooled with the walkers that stopped.
  static void expect_fit(Distribution& observed, const Distribution& chances, double draws) {
    double statistic = 0;
    double freedom = 0;
    double rest_observed = draws;
    double rest_expected = draws;
    for (const auto& [move, chance] : chances) {
      if (chance * draws < 10) continue;
      statistic += std::pow(observed[move] - chance * draws, 2) / (chance * draws);
      rest_observed -= observed[move];
      rest_expected -= chance * draws;
      ++freedom;
    }
    statistic += std::pow(rest_observed - rest_expected, 2) / std::max(rest_expected, 10.0);
    ASSERT_GT(freedom, 0);
    // The upper 0.01% point, by Wilson and Hilferty's approximation.
    const double spread = 2 / (9 * freedom);
    EXPECT_LT(statistic, freedom * std::pow(1 - spread + 3.72 * std::sqrt(spread), 3));
  }

  GraphModel model;
  ScratchDatabase database;
};

TEST_P(Walks, MatchExactProbabilitiesWithoutItemWeights) {
  write(RandomChanges(3, 8, 8).edges(30));
  expect_exact_frequencies({.items = {"i0", {"i1", 2.5}}});
  expect_exact_frequencies({.user = "u0"});
}

TEST_P(Walks, MatchExactProbabilitiesWithSkewedItemWeights) {
  write_small_graph();
  expect_exact_frequencies({.items = {"a", {"c", 20}, "z"}});
  expect_exact_frequencies({.user = "ana"});
  expect_exact_frequencies({.user = "ana", .stranger_weight = 3});
}

TEST_P(Walks, MatchExactProbabilitiesWhenStrangersWeighNothing) {
  write_small_graph();
  expect_exact_frequencies({.user = "ana", .stranger_weight = 0});
}

TEST_P(Walks, MatchExactProbabilitiesAfterUpdates) {
  write_small_graph();
  database.reopen();  // So that the first walk caches its samplers.
  expect_exact_frequencies({.user = "ana"});
  write({Set{"cy", "c", 400}, Remove{"ben", "a"}});
  expect_exact_frequencies({.user = "ana"});
  write({Weigh{"a", 1}, Weigh{"e", 70}, Unfriend{"ana", "fay"}});
  expect_exact_frequencies({.user = "ana"});
}

TEST_P(Walks, MatchExactProbabilitiesThroughRowsOfManyBlocks) {
  std::vector<Change> changes{Add{"ana", "hub"}, Add{"bot", "hub"}, Befriend{"ana", "bot", 300}};
  for (int n = 0; n < 300; ++n) {
    const std::string number = std::to_string(n);
    changes.emplace_back(Add{"u" + number, "hub", n % 7 == 0 ? -1.0 : 1.0});
    changes.emplace_back(Add{"bot", "i" + number, 1.0 + n % 5});
  }
  write(changes);
  expect_exact_frequencies({.user = "ana"});
  write({Weigh{"i7", 500}});
  expect_exact_frequencies({.user = "ana", .items = {"i1", "hub"}});
}

TEST_P(Walks, RanksAreCountsOverTheRawWalk) {
  write(RandomChanges(4, 30, 30).edges(200));
  Recommend request{.user = "u0",
                    .algorithm = GetParam(),
                    .top = 100,
                    .top_users = 100,
                    .include_seen = true,
                    .draws = 3000,
                    .depth = 2};
  const Moves moves = must(database->walk(request));
  std::map<Rank, Distribution> scores;
  Distribution passes;
  std::set<std::pair<std::string, std::string>> pairs;
  for (const std::string& referrer : moves.referrers) ++passes[referrer];
  for (const auto& [item, referrer] : std::views::zip(moves.items, moves.referrers)) {
    if (model.items_of("u0").contains(item) && model.items_of("u0")[item].weight <= 0) continue;
    scores[Rank::visits][item] += 1;
    scores[Rank::consensus][item] += pairs.emplace(item, referrer).second ? 1 : 0;
    scores[Rank::trust][item] += passes[referrer];
  }

  ASSERT_EQ(scores.size(), 3U);
  for (const auto& [rank, expected] : scores) {
    request.rank = rank;
    const Recommendations answer = must(database->recommend(request));
    EXPECT_EQ(scores_of(answer.items), expected);
    EXPECT_EQ(scores_of(answer.users), passes);
  }
}

TEST_P(Walks, AWalkerWithNowhereToGoStops) {
  write_small_graph();
  const auto walk_from = [&](const char* item) {
    return must(database->walk({.user = "ana", .items = {item}, .algorithm = GetParam()}));
  };
  EXPECT_THAT(walk_from("own").items, IsEmpty());
  EXPECT_THAT(walk_from("z").items, IsEmpty());
  EXPECT_THAT(walk_from("typo").items, IsEmpty());
  EXPECT_THAT(walk_from("e").referrers, testing::AllOf(testing::SizeIs(1000), Each("eve")));
}

TEST_P(Walks, TheSeedSettlesTheWalk) {
  write_small_graph();
  const auto walk_with = [&](std::uint64_t seed) {
    return must(database->walk({.user = "ana", .algorithm = GetParam(), .seed = seed})).items;
  };
  EXPECT_EQ(walk_with(1), walk_with(1));
  EXPECT_NE(walk_with(1), walk_with(2));
}

INSTANTIATE_TEST_SUITE_P(, Walks,
                         testing::Values(Algorithm::bird, Algorithm::emu, Algorithm::weaver),
                         AlgorithmName());

}  // namespace
}  // namespace forage::test
