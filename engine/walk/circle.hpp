#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <span>
#include <vector>

#include "engine/recommend/query.hpp"
#include "engine/recommend/scratch.hpp"

namespace forage {

/// The users whom Weaver does not weigh as strangers: the asker's friends, and the asker, at zero.
/// It looks for items among its members' rows, so it never reads all the users of an item.
class Circle {
 public:
  Circle(GraphView& graph, const Query& query, Scratch& scratch);

  [[nodiscard]] std::size_t size() const { return members_.size(); }
  [[nodiscard]] bool contains(UserId user) const { return is_member_.contains(user); }

  /// Finds which members have each of `items`, for odds().
  void visit(std::span<const ItemId> items);

  struct Holding {
    ItemId item;
    UserId member;
    double weight;  ///< Summed over this item's holdings so far.
  };

  /// How likely a walker on one item is to pass through a member and not a stranger.
  struct Odds {
    double share = 0;
    std::span<const Holding> holdings{};

    /// The member for a `fraction` below `share`; none<UserId> if nobody there has any weight.
    [[nodiscard]] UserId choose(double fraction) const;
  };

  [[nodiscard]] Odds odds(ItemId item, Row<UserId> users) const {
    if (is_held_.contains(item)) return odds_among_holders(item, users.degree());
    return {.share = stranger_weight_ > 0 ? 0.0 : 1.0};
  }

 private:
  [[nodiscard]] Odds odds_among_holders(ItemId item, std::uint32_t degree) const;

  GraphView& graph_;
  double stranger_weight_;
  NodeSet<ItemId>& is_visited_;
  NodeSet<ItemId>& is_held_;  ///< Visited, and some member has it.
  NodeSet<UserId>& is_member_;
  std::vector<UserId> members_;
  std::vector<double> weights_;
  std::vector<Holding> holdings_;
  boost::unordered_flat_map<ItemId, std::span<const Holding>> holdings_of_;
};

}  // namespace forage
