#include <algorithm>
#include <cmath>
#include <ranges>

#include "engine/knn/nearest.hpp"
#include "engine/neighborhood/electorate.hpp"
#include "engine/recommend/algorithms.hpp"
#include "engine/recommend/selection.hpp"

namespace forage {
namespace {

/// How many of `nodes` each user has.
template <class Id>
const Tally<UserId>& count_shared(GraphView& graph, storage::Link<Id, UserId> link,
                                  storage::Many<const Id> nodes, Tally<UserId>& shared) {
  shared.reset(graph.capacity(all_users));
  for_each_row(graph, link, nodes, [&](std::size_t, Row<UserId> row) {
    row.for_each([&](UserId user) { shared.add(user, 1); });
  });
  return shared;
}

/// The intersection of two sets over their union.
double similarity(double shared, std::size_t own, std::size_t other) {
  return shared == 0 ? 0 : shared / std::max(shared, static_cast<double>(own + other) - shared);
}

/// Everyone who shares something that counts with the asker.
std::vector<knn::Candidate> candidates(GraphView& graph, const Query& query, Scratch& scratch,
                                       std::span<const ItemId> items, double trait_weight) {
  const auto& by_item =
      count_shared(graph, users_of_item, trait_weight < 1 ? items : items.first(0), scratch.users);
  const auto traits = std::span(query.traits).first(trait_weight > 0 ? query.traits.size() : 0);
  const auto& by_tag = count_shared(graph, users_of_tag, traits, scratch.users_by_tag);

  std::vector<knn::Candidate> found;
  found.reserve(by_item.ids().size() + by_tag.ids().size());
  const auto degrees = graph.user_degrees().reader();
  const auto consider = [&](UserId user, double tag_similarity) {
    if (user == query.asker || degrees[user] < query.min_items) return;
    const double blend =
        trait_weight * tag_similarity +
        (1 - trait_weight) * similarity(by_item[user], items.size(), degrees[user]);
    // Blends that are equal on paper must tie, whatever their last bits.
    constexpr double grain = 1e13;
    const double distance = trait_weight > 0 ? std::rint((1 - blend) * grain) / grain : 1 - blend;
    found.push_back({.distance = distance, .index = number(user)});
  };
  for_each_row(graph, tags_of_user, by_tag.ids(), [&](std::size_t index, Row<TagId> tags) {
    const UserId user = by_tag.ids()[index];
    consider(user, similarity(by_tag[user], query.trait_count, tags.degree()));
  });
  for (const UserId user : by_item.ids()) {
    if (by_tag[user] == 0) consider(user, 0);
  }
  return found;
}

/// A user who has only seeds can vote for nothing new. Where such users would take all k places, as
/// a bestseller's one-time buyers do, they all step aside.
void drop_those_with_only_seeds(std::vector<knn::Candidate>& found, GraphView& graph,
                                const Tally<UserId>& shared, std::size_t k) {
  const auto degrees = graph.user_degrees().reader();
  const auto has_only_seeds = [&](const knn::Candidate& candidate) {
    const UserId user{candidate.index};
    return shared[user] >= static_cast<float>(degrees[user]);
  };
  double nearest_other = 1;
  for (const auto& candidate : found) {
    if (candidate.distance < nearest_other && !has_only_seeds(candidate)) {
      nearest_other = candidate.distance;
    }
  }
  const auto is_in_the_way = [&](const knn::Candidate& other) {
    return other.distance < nearest_other;
  };
  if (std::cmp_greater_equal(std::ranges::count_if(found, is_in_the_way), k)) {
    std::erase_if(found, has_only_seeds);
  }
}

}  // namespace

std::optional<Picks> tanimoto(GraphView& graph, const Query& query, Scratch& scratch) {
  const Recommend& request = query.request;
  const double trait_weight = query.seeds.empty() ? 1 : request.trait_weight;
  if (trait_weight == 1 && query.traits.empty()) return std::nullopt;

  Electorate electorate;
  electorate.seeds.assign_range(query.seeds | std::views::transform(&QuerySeed::item));
  electorate.pulls.assign(query.seeds.size(), 1);
  auto found = candidates(graph, query, scratch, electorate.seeds, trait_weight);

  Picks picks;
  if (request.top_users > 0) {
    UserSelection selection(graph, query, scratch);
    for (const auto& [distance, user] : found) selection.offer(UserId{user}, 1 - distance);
    picks.users = std::move(selection).finish();
  }

  if (!request.include_seen) drop_those_with_only_seeds(found, graph, scratch.users, request.k);
  const knn::Nearest nearest = knn::choose_nearest(found, request.k, request.neighbor_ties);
  for (const auto& [place, neighbor] : std::views::enumerate(nearest.neighbors)) {
    electorate.voters.push_back(UserId{neighbor.index});
    electorate.votes.push_back(static_cast<float>(nearest.share(place)));
  }

  // Votes are counted in whole parts, so that three thirds tie with one.
  const auto parts = static_cast<double>(nearest.neighbors.size() - nearest.whole);
  auto& votes = scratch.exact_items.reset(graph.capacity(all_items));
  for_each_row(graph, items_of_user, electorate.voters, [&](std::size_t place, Row<ItemId> row) {
    const double vote = std::round(nearest.share(place) * parts);
    row.for_each([&](ItemId item) { votes.add(item, vote); });
  });

  ItemSelection selection(graph, query, scratch, electorate.support(graph, query, scratch));
  for (const ItemId item : votes.ids()) selection.offer(item, votes[item] / parts);
  picks.items = std::move(selection).finish();
  if (request.explain) picks.because = electorate.explain(graph, picks.items, scratch);
  return picks;
}

}  // namespace forage
