#pragma once

#include <boost/describe.hpp>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "forage/recommend.hpp"

namespace forage {

/// Items that a user went on to like.
struct TestCase {
  std::string user{};
  std::vector<std::string> items{};
};
BOOST_DESCRIBE_STRUCT(TestCase, (), (user, items))

/// Means over users, at `top`.
struct Evaluation {
  std::uint64_t users = 0;
  double recall = 0;
  double ndcg = 0;
  double precision = 0;
  double hit_rate = 0;
  double coverage = 0;  ///< The share of the graph's items that were recommended to someone.
};
BOOST_DESCRIBE_STRUCT(Evaluation, (), (users, recall, ndcg, precision, hit_rate, coverage))

/// Scores the inherited settings against exactly one of `test`, `holdout`, `leave_one_out` and
/// `cold`. The last three hide a user's own edges while that user asks.
struct Evaluate : Recommend {
  static constexpr std::string_view name = "evaluate";
  using Answer = Evaluation;

  std::vector<TestCase> test{};
  std::optional<double> holdout{};        ///< This share of each user's edges, the latest.
  bool leave_one_out = false;             ///< Each edge in turn.
  bool cold = false;                      ///< All of a user's edges at once.
  bool tiers = false;                     ///< `top` counts tiers of equal scores.
  std::uint64_t min_items = 0;            ///< Smaller users neither ask nor serve as neighbours.
  std::optional<std::uint64_t> sample{};  ///< Only this many users, drawn by `seed`.
};
BOOST_DESCRIBE_STRUCT(Evaluate, (Recommend),
                      (test, holdout, leave_one_out, cold, tiers, min_items, sample))

struct Contender : Evaluation {
  Algorithm algorithm = Algorithm::spread;
  double query_ms = 0;
};
BOOST_DESCRIBE_STRUCT(Contender, (Evaluation), (algorithm, query_ms))

struct Comparison {
  std::vector<Contender> algorithms{};
};
BOOST_DESCRIBE_STRUCT(Comparison, (), (algorithms))

/// Evaluates every algorithm on the same users; by default with a holdout of 0.2.
struct Compare : Evaluate {
  static constexpr std::string_view name = "compare";
  using Answer = Comparison;
};
BOOST_DESCRIBE_STRUCT(Compare, (Evaluate), ())

struct Tuning {
  bool stored = false;
  std::uint64_t trials = 0;
  std::optional<Evaluation> current{};  ///< Both scores come from users the search never saw.
  std::optional<Evaluation> tuned{};
  std::map<std::string, double> constants{};  ///< Those in force from now on.
};
BOOST_DESCRIBE_STRUCT(Tuning, (), (stored, trials, current, tuned, constants))

/// Refits the constants of `spread` to a graph, and stores them if they prove better.
struct Tune {
  static constexpr std::string_view name = "tune";
  using Answer = Tuning;

  Duration budget = std::chrono::minutes{1};
  std::uint64_t top = 20;
  std::uint64_t seed = 0;
  bool reset = false;  ///< Go back to the defaults instead.
  std::string graph = "default";
};
BOOST_DESCRIBE_STRUCT(Tune, (), (budget, top, seed, reset, graph))

}  // namespace forage
