#include "engine/walk/circle.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace forage {

Circle::Circle(GraphView& graph, const Query& query, Scratch& scratch)
    : graph_(graph),
      stranger_weight_(query.request.stranger_weight),
      is_visited_(scratch.marked_items),
      is_held_(scratch.allowed_items.reset(graph.capacity(all_items))),
      is_member_(scratch.marked_users.reset(graph.capacity(all_users))) {
  if (query.asker == none<UserId>) return;
  std::vector<storage::Edge> friendships;
  graph.edges(friends_of_user, query.asker, friendships);
  members_ = {query.asker};
  weights_ = {0};
  for (const storage::Edge& friendship : friendships) {
    if (UserId{friendship.neighbor} == query.asker) continue;
    members_.push_back(UserId{friendship.neighbor});
    weights_.push_back(friendship.weight);
  }
  is_member_.insert_range(members_);
}

void Circle::visit(std::span<const ItemId> items) {
  if (members_.empty()) return;
  is_visited_.reset(graph_.capacity(all_items));
  for (ItemId last = none<ItemId>; const ItemId item : items) {
    if (std::exchange(last, item) != item) is_visited_.insert(item);
  }
  std::vector<Row<ItemId>> rows;
  graph_.whole_rows(items_of_user, members_, rows);
  for (const Row<ItemId>& row : rows) row.prefetch();

  holdings_.clear();
  for (std::size_t member = 0; member < members_.size(); ++member) {
    rows[member].for_each([&](ItemId item) {
      if (is_visited_.contains(item))
        holdings_.push_back({item, members_[member], weights_[member]});
    });
  }
  std::ranges::sort(holdings_, {}, [](const Holding& h) { return std::pair(h.item, h.member); });

  holdings_of_.clear();
  is_held_.reset(graph_.capacity(all_items));
  const auto same_item = [](const Holding& a, const Holding& b) { return a.item == b.item; };
  for (const std::span<Holding> holdings : holdings_ | std::views::chunk_by(same_item)) {
    for (double sum = 0; Holding& holding : holdings) holding.weight = sum += holding.weight;
    is_held_.insert(holdings.front().item);
    holdings_of_.emplace(holdings.front().item, holdings);
  }
}

Circle::Odds Circle::odds_among_holders(ItemId item, std::uint32_t degree) const {
  const std::span<const Holding> holdings = holdings_of_.at(item);
  const double members = holdings.back().weight;
  const auto stranger_count = degree - std::min<std::size_t>(degree, holdings.size());
  const double strangers = stranger_weight_ * static_cast<double>(stranger_count);
  return {.share = strangers > 0 ? members / (members + strangers) : 1, .holdings = holdings};
}

UserId Circle::Odds::choose(double fraction) const {
  if (holdings.empty()) return none<UserId>;
  const double point = fraction / share * holdings.back().weight;
  const auto chosen = std::ranges::upper_bound(holdings, point, {}, &Holding::weight);
  return chosen == holdings.end() ? none<UserId> : chosen->member;
}

}  // namespace forage
