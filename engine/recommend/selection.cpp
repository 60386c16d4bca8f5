#include "engine/recommend/selection.hpp"

namespace forage {
namespace {

/// How many picks the first `tiers` runs of equal scores have.
std::size_t length_of_tiers(std::span<const Pick<ItemId>> sorted, std::uint64_t tiers) {
  std::size_t length = 0;
  for (; length < sorted.size(); ++length) {
    const bool starts_tier = length == 0 || sorted[length].score != sorted[length - 1].score;
    if (starts_tier && tiers-- == 0) break;
  }
  return length;
}

}  // namespace

ItemSelection::ItemSelection(GraphView& graph, const Query& query, Scratch& scratch)
    : query_(query),
      best_(query.top_counts_tiers ? graph.capacity(all_items)
                                   : query.request.offset + query.request.top),
      barred_(scratch.marked_items.reset(graph.capacity(all_items))),
      hidden_(graph.hidden_items().reader()),
      may_be_hidden_(!graph.hidden_items().is_blank()),
      needs_tag_(!query.request.tags.empty()) {
  barred_.insert_range(query.exclude);
  barred_.insert_range(query.disliked);
  if (!query.request.include_seen) barred_.insert_range(query.seen);
  if (query.request.only) {
    only_ = &scratch.allowed_items.reset(graph.capacity(all_items));
    only_->insert_range(query.only);
  }
  for (const TagId tag : query.tags) tags_.emplace_back(graph, tag);
  for (const TagId tag : query.without_tags) without_tags_.emplace_back(graph, tag);
}

std::vector<Pick<ItemId>> ItemSelection::finish() && {
  auto picks = std::move(best_).sorted();
  const auto offset = std::min<std::size_t>(query_.request.offset, picks.size());
  picks.erase(picks.begin(), picks.begin() + static_cast<std::ptrdiff_t>(offset));
  if (query_.top_counts_tiers) picks.resize(length_of_tiers(picks, query_.request.top));
  return picks;
}

UserSelection::UserSelection(GraphView& graph, const Query& query, Scratch& scratch)
    : best_(query.request.top_users),
      barred_(scratch.marked_users.reset(graph.capacity(all_users))) {
  barred_.insert_range(query.exclude_users);
}

}  // namespace forage
