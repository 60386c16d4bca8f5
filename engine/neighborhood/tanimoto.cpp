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

/// Visits `(user, distance, has_only_seeds)` for everyone who shares something that counts.
void for_each_candidate(GraphView& graph, const Query& query, Scratch& scratch,
                        std::span<const ItemId> items, double trait_weight, auto visit) {
  const auto& by_item =
      count_shared(graph, users_of_item, trait_weight < 1 ? items : items.first(0), scratch.users);
  const auto traits = std::span(query.traits).first(trait_weight > 0 ? query.traits.size() : 0);
  const auto& by_tag = count_shared(graph, users_of_tag, traits, scratch.users_by_tag);

  const auto consider = [&](UserId user, float shared, std::uint32_t degree,
                            double tag_similarity) {
    if (user == query.asker || degree < query.min_items) return;
    const double blend = trait_weight * tag_similarity +
                         (1 - trait_weight) * similarity(shared, items.size(), degree);
    // Blends that are equal on paper must tie, whatever their last bits.
    constexpr double grain = 1e13;
    const double distance = trait_weight > 0 ? std::rint((1 - blend) * grain) / grain : 1 - blend;
    visit(user, distance, shared >= static_cast<float>(degree));
  };
  const auto degrees = graph.user_degrees().reader();
  for_each_row(graph, tags_of_user, by_tag.ids(), [&](std::size_t index, Row<TagId> tags) {
    const UserId user = by_tag.ids()[index];
    consider(user, by_item[user], degrees[user],
             similarity(by_tag[user], query.trait_count, tags.degree()));
  });
  by_item.for_each_with(degrees, [&](UserId user, float shared, std::uint32_t degree) {
    if (by_tag.ids().empty() || by_tag[user] == 0) consider(user, shared, degree, 0);
  });
}

/// A user who has only seeds can vote for nothing new. Where such users would take all k places, as
/// a bestseller's one-time buyers do, they all step aside.
bool are_in_the_way(std::span<const knn::Candidate> with_only_seeds,
                    std::span<const knn::Candidate> others, std::size_t k) {
  const double nearest_other = others.empty() ? 1 : std::ranges::min(others).distance;
  const auto comes_first = [&](const knn::Candidate& user) {
    return user.distance < nearest_other;
  };
  return std::cmp_greater_equal(std::ranges::count_if(with_only_seeds, comes_first), k);
}

}  // namespace

std::optional<Picks> tanimoto(GraphView& graph, const Query& query, Scratch& scratch) {
  const Recommend& request = query.request;
  const double trait_weight = query.seeds.empty() ? 1 : request.trait_weight;
  if (trait_weight == 1 && query.traits.empty()) return std::nullopt;

  Electorate electorate;
  electorate.seeds.assign_range(query.seeds | std::views::transform(&QuerySeed::item));
  electorate.pulls.assign(query.seeds.size(), 1);

  UserSelection users(graph, query, scratch);
  knn::Shortlist with_only_seeds(request.k, request.neighbor_ties);
  knn::Shortlist others(request.k, request.neighbor_ties);
  for_each_candidate(graph, query, scratch, electorate.seeds, trait_weight,
                     [&](UserId user, double distance, bool has_only_seeds) {
                       users.offer(user, 1 - distance);
                       (has_only_seeds ? with_only_seeds : others).offer({distance, number(user)});
                     });
  Picks picks{.users = std::move(users).finish()};

  std::vector<knn::Candidate>& found = others.candidates();
  if (request.include_seen || !are_in_the_way(with_only_seeds.candidates(), found, request.k)) {
    found.append_range(with_only_seeds.candidates());
  }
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

  const Tally<ItemId>* support = electorate.support(graph, query, scratch);
  ItemSelection selection(graph, query, scratch);
  for (const ItemId item : votes.ids()) {
    selection.offer(item, votes[item] / parts, [&] { return (*support)[item]; });
  }
  picks.items = std::move(selection).finish();
  if (request.explain) picks.because = electorate.explain(graph, picks.items, scratch);
  return picks;
}

}  // namespace forage
