#pragma once

#include <boost/describe.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "forage/changes.hpp"

namespace forage {

enum class Algorithm : std::uint8_t { spread, bird, emu, weaver, tanimoto, popular };
BOOST_DESCRIBE_ENUM(Algorithm, spread, bird, emu, weaver, tanimoto, popular)

/// What a walk counts for an item: arrivals, distinct referrers, or its referrers' arrivals.
enum class Rank : std::uint8_t { visits, consensus, trust };
BOOST_DESCRIBE_ENUM(Rank, visits, consensus, trust)

/// Whether neighbours tied at the kth place share the remaining votes or the earliest take them.
enum class NeighborTies : std::uint8_t { share, first };
BOOST_DESCRIBE_ENUM(NeighborTies, share, first)

/// An item to start from. An id alone converts: `.items = {"kettle", {"teapot", 2.5}}`.
struct Seed {
  Seed() = default;
  Seed(std::string item, double strength = 1) : id(std::move(item)), weight(strength) {}
  Seed(const char* item) : id(item) {}

  std::string id;
  double weight = 1;
};
BOOST_DESCRIBE_STRUCT(Seed, (), (id, weight))

struct Scored {
  std::string id{};
  double score = 0;
  std::optional<std::vector<std::string>> because{};  ///< With `explain`: seeds, strongest first.
};
BOOST_DESCRIBE_STRUCT(Scored, (), (id, score, because))

struct Recommendations {
  std::vector<Scored> items{};
  std::vector<Scored> users{};
  std::vector<std::string> unknown{};       ///< The asker and the seeds that have no edge.
  Algorithm algorithm = Algorithm::spread;  ///< `popular` when the query fell back to it.
};
BOOST_DESCRIBE_STRUCT(Recommendations, (), (items, users, unknown, algorithm))

struct Recommend {
  static constexpr std::string_view name = "recommend";
  using Answer = Recommendations;

  std::optional<std::string> user{};  ///< Who asks. Their edges are the seeds, unless `items` are.
  std::vector<Seed> items{};
  Algorithm algorithm = Algorithm::spread;
  std::uint64_t top = 10;
  std::uint64_t offset = 0;
  std::uint64_t top_users = 0;
  std::vector<std::string> exclude_users{};

  bool include_seen = false;      ///< Keep seeds and seen items; never dislikes.
  std::uint64_t min_support = 1;  ///< Distinct users who must lead to an item.
  bool fallback = true;           ///< With no usable seed, answer with popular items.
  std::vector<std::string> exclude{};
  std::optional<std::vector<std::string>> only{};
  std::vector<std::string> tags{};  ///< An item must have one of these.
  std::vector<std::string> without_tags{};
  std::optional<Duration> half_life{};  ///< Of the asker's edges, from their newest.
  bool explain = false;

  // bird, emu and weaver
  std::uint64_t draws = 1000;
  std::uint64_t depth = 1;
  Rank rank = Rank::visits;
  std::uint64_t seed = 0;
  double stranger_weight = 1;

  // tanimoto
  std::uint64_t k = 7;
  double trait_weight = 0;
  std::optional<std::vector<std::string>> user_tags{};  ///< In place of the asker's stored tags.
  NeighborTies neighbor_ties = NeighborTies::share;

  std::string graph = "default";
  /// On a replica, wait until the log is applied up to this Written::position.
  std::optional<std::uint64_t> after{};
};
BOOST_DESCRIBE_STRUCT(Recommend, (),
                      (user, items, algorithm, top, offset, top_users, exclude_users, include_seen,
                       min_support, fallback, exclude, only, tags, without_tags, half_life, explain,
                       draws, depth, rank, seed, stranger_weight, k, trait_weight, user_tags,
                       neighbor_ties, graph, after))

/// Every move of a walk: the item reached and the user passed on the way. Equal in length.
struct Moves {
  std::vector<std::string> items{};
  std::vector<std::string> referrers{};
  std::vector<std::string> unknown{};
};
BOOST_DESCRIBE_STRUCT(Moves, (), (items, referrers, unknown))

/// The raw walk behind a recommendation. It is Bird's unless the request names another walk.
struct Walk : Recommend {
  static constexpr std::string_view name = "walk";
  using Answer = Moves;
};
BOOST_DESCRIBE_STRUCT(Walk, (Recommend), ())

}  // namespace forage
