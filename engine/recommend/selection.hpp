#pragma once

#include <vector>

#include "engine/recommend/node_set.hpp"
#include "engine/recommend/picks.hpp"
#include "engine/recommend/query.hpp"
#include "engine/recommend/scratch.hpp"
#include "storage/tag_set.hpp"

// Filtering and the cut to `top`, for every algorithm. Filters come first, so they never shorten an
// answer while candidates remain.
namespace forage {

/// Valid until the view lets go.
class ItemSelection {
 public:
  ItemSelection(GraphView& graph, const Query& query, Scratch& scratch);

  [[nodiscard]] bool would_keep(ItemId item, double score) const {
    return best_.would_keep({item, score});
  }

  /// `support()` is how many users led to the item. It is called only under a `min_support`.
  void offer(ItemId item, double score, auto support) {
    const std::uint64_t needed = query_.request.min_support;
    if (would_keep(item, score) && is_wanted(item) &&
        (needed <= 1 || static_cast<std::uint64_t>(support()) >= needed)) [[unlikely]] {
      best_.keep({item, score});
    }
  }

  /// Whether it needs nothing worse than what it has been offered.
  [[nodiscard]] bool is_full() const { return best_.is_full(); }

  /// The page that the query asks for.
  [[nodiscard]] std::vector<Pick<ItemId>> finish() &&;

 private:
  [[nodiscard]] bool is_wanted(ItemId item) const {
    const auto has_item = [item](const storage::TagSet& tag) { return tag.contains(item); };
    return (only_ == nullptr || only_->contains(item)) &&
           (!needs_tag_ || std::ranges::any_of(tags_, has_item)) && !barred_.contains(item) &&
           (!may_be_hidden_ || hidden_[item] == 0) && std::ranges::none_of(without_tags_, has_item);
  }

  const Query& query_;
  Best<ItemId> best_;
  NodeSet<ItemId>& barred_;
  NodeSet<ItemId>* only_ = nullptr;
  storage::NodeValues<ItemId, std::uint32_t>::Reader hidden_;
  bool may_be_hidden_;
  bool needs_tag_;
  std::vector<storage::TagSet> tags_;
  std::vector<storage::TagSet> without_tags_;
};

class UserSelection {
 public:
  UserSelection(GraphView& graph, const Query& query, Scratch& scratch);

  void offer(UserId user, double score) {
    if (best_.would_keep({user, score}) && !barred_.contains(user)) best_.keep({user, score});
  }

  [[nodiscard]] bool is_full() const { return best_.is_full(); }
  [[nodiscard]] std::vector<Pick<UserId>> finish() && { return std::move(best_).sorted(); }

 private:
  Best<UserId> best_;
  NodeSet<UserId>& barred_;
};

}  // namespace forage
