#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "forage/recommend.hpp"
#include "storage/graph_view.hpp"

namespace forage {

using storage::GraphView;
using storage::Row;

struct QuerySeed {
  ItemId item{};
  double weight = 1;
  double recency = 1;         ///< What `half_life` leaves of it.
  std::int64_t lateness = 0;  ///< A later seed has more.
};

/// A request with numbers in place of its ids, which is all that an algorithm sees of it.
struct Query {
  /// Resolves everything but the asker. Ids that the graph lacks filter nothing.
  Query(GraphView& graph, const Recommend& settings);

  /// Makes it a question from `user`, who has `edges`; from nobody if that is none<UserId>.
  void ask_as(GraphView& graph, UserId user, std::span<const storage::Edge> edges);

  const Recommend& request;

  UserId asker = none<UserId>;
  std::vector<QuerySeed> seeds;  ///< Ascending by item. Each has a user.
  std::vector<ItemId> seen;      ///< The seeds and the asker's likes.
  std::vector<ItemId> disliked;
  std::vector<TagId> traits;    ///< For Tanimoto: those of the asker's tags that the graph has.
  std::size_t trait_count = 0;  ///< All of them.
  std::vector<std::string> unknown;

  std::vector<ItemId> exclude;
  std::vector<ItemId> only;
  std::vector<TagId> tags;
  std::vector<TagId> without_tags;
  std::vector<UserId> exclude_users;

  // Only evaluation sets these.
  std::vector<ItemId> held_out;  ///< Ascending: the asker's likes that must seem not to be there.
  std::uint64_t min_items = 0;   ///< Users with fewer are no neighbours.
  bool top_counts_tiers = false;
  std::span<const double> spread_constants;

 private:
  void resolve_items(GraphView& graph);
  void seed_from(std::span<const storage::Edge> edges);

  std::vector<ItemId> given_likes_;
  std::vector<ItemId> given_dislikes_;
};

/// Fails unless the settings make sense. Who asks is checked apart, since evaluation supplies that.
void validate_settings(const Recommend& request);

/// Validates a request and resolves all of it.
[[nodiscard]] Query resolve(GraphView& graph, const Recommend& request);

}  // namespace forage
