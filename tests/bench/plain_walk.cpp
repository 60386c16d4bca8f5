#include "tests/bench/plain_walk.hpp"

#include <numeric>
#include <ranges>

#include "engine/walk/dice.hpp"

namespace forage::bench {

using storage::choose_rank;

PlainWalk::PlainWalk(const LargeGraph& graph) {
  storage::ChoiceBuilder builder;
  items_of_.starts = {0};
  users_of_.starts.resize(graph.size() + 1);
  for (std::uint32_t user = 0; user < graph.size(); ++user) {
    const auto edges = graph.edges_of(user);
    builder.start(edges.size());
    for (const auto& edge : edges) {
      items_of_.neighbors.push_back(edge.item);
      builder.add({&edge.item, 1}, [&](std::size_t) { return edge.rating; });
      ++users_of_.starts[edge.item];
    }
    choices_.append_range(builder.finish());
    items_of_.starts.push_back(items_of_.neighbors.size());
  }

  std::partial_sum(users_of_.starts.begin(), users_of_.starts.end(), users_of_.starts.begin());
  users_of_.neighbors.resize(items_of_.neighbors.size());
  for (std::uint32_t user = 0; user < graph.size(); ++user) {
    for (auto at = items_of_.starts[user]; at < items_of_.starts[user + 1]; ++at) {
      users_of_.neighbors[--users_of_.starts[items_of_.neighbors[at]]] = user;
    }
  }
}

std::vector<Pick<ItemId>> PlainWalk::recommend(std::span<const std::uint32_t> seeds,
                                               const Recommend& request) {
  const std::size_t draws = request.draws;
  random_.resize(draws);
  items_.resize(draws * (request.depth + 1));
  referrers_.resize(draws * request.depth);
  const Dice dice(request.seed);
  for (std::uint32_t i = 0; i < draws; ++i)
    items_[i] = seeds[choose_rank(seeds.size(), dice.roll(i))];

  for (std::size_t step = 0; step < request.depth; ++step) {
    const Dice step_dice = dice / step;
    for (std::uint32_t i = 0; i < draws; ++i) random_[i] = step_dice.roll(i);
    const auto users = std::span(referrers_).subspan(step * draws, draws);
    const auto items = std::span(items_).subspan((step + 1) * draws, draws);
    step_evenly(users_of_, std::span(items_).subspan(step * draws, draws), 32, users);
    if (request.algorithm == Algorithm::emu) {
      step_by_rating(users, items);
    } else {
      step_evenly(items_of_, users, 0, items);
    }
  }

  count(std::span(items_).subspan(draws), request.rank);
  Best<ItemId> best(request.top);
  for (const ItemId item : scores_.ids()) {
    const Pick<ItemId> pick{item, scores_[item]};
    if (best.would_keep(pick) && !std::ranges::contains(seeds, number(item))) best.keep(pick);
  }
  return std::move(best).sorted();
}

void PlainWalk::step_evenly(const Rows& rows, std::span<const std::uint32_t> from, unsigned shift,
                            std::span<std::uint32_t> to) const {
  for (std::size_t i = 0; i < from.size(); ++i) {
    const std::uint32_t start = rows.starts[from[i]];
    to[i] = start + choose_rank(rows.starts[from[i] + 1] - start, random_[i] >> shift);
    __builtin_prefetch(&rows.neighbors[to[i]]);
  }
  for (std::uint32_t& place : to) place = rows.neighbors[place];
}

void PlainWalk::step_by_rating(std::span<const std::uint32_t> users,
                               std::span<std::uint32_t> items) const {
  const auto choices_of = [&](std::uint32_t user) {
    return std::span(choices_.begin() + items_of_.starts[user],
                     choices_.begin() + items_of_.starts[user + 1]);
  };
  for (std::size_t i = 0; i < users.size(); ++i) {
    __builtin_prefetch(&storage::column_for(choices_of(users[i]), random_[i]));
  }
  for (std::size_t i = 0; i < users.size(); ++i) {
    items[i] = storage::choose(choices_of(users[i]), random_[i]);
  }
}

void PlainWalk::count(std::span<const std::uint32_t> items, Rank rank) {
  scores_.reset(users_of_.starts.size());
  passes_.reset(items_of_.starts.size());
  const auto moves = std::views::zip(items, referrers_);
  if (rank == Rank::visits) {
    for (const std::uint32_t item : items) scores_.add(ItemId{item}, 1);
  } else if (rank == Rank::consensus) {
    pairs_.clear();
    for (const auto [item, user] : moves) {
      if (pairs_.insert(std::uint64_t{item} << 32 | user).second) scores_.add(ItemId{item}, 1);
    }
  } else {
    for (const std::uint32_t user : referrers_) passes_.add(UserId{user}, 1);
    for (const auto [item, user] : moves) scores_.add(ItemId{item}, passes_[UserId{user}]);
  }
}

}  // namespace forage::bench
