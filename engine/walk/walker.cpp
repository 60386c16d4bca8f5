#include "engine/walk/walker.hpp"

#include <algorithm>
#include <numeric>

namespace forage {
namespace {

/// Enough to batch misses well, and few enough that a stage's arrays stay in the first-level cache.
constexpr std::size_t troop_size = 1024;

/// Drops the entries where `ends` has no node, from it and from `others` alike; returns how many
/// stay.
template <class Id>
std::size_t drop_stopped(std::span<Id> ends, auto... others) {
  std::size_t kept = std::ranges::find(ends, none<Id>) - ends.begin();
  for (std::size_t i = kept; i < ends.size(); ++i) {
    const bool goes_on = ends[i] != none<Id>;
    ends[kept] = ends[i];
    ((others[kept] = others[i]), ...);
    kept += static_cast<std::size_t>(goes_on);
  }
  return kept;
}

}  // namespace

Walker::Walker(GraphView& graph, const Query& query, Scratch& scratch)
    : graph_(graph), query_(query), space_(scratch.walk), dice_(query.request.seed) {
  if (query.request.algorithm == Algorithm::weaver) circle_.emplace(graph, query, scratch);
}

Trail Walker::walk() {
  if (!start()) return {};
  const std::size_t draws = query_.request.draws;
  std::size_t first = 0;
  std::size_t end = draws;
  for (std::uint64_t step = 1; step <= query_.request.depth; ++step) {
    const std::size_t last = end;
    if (circle_) circle_->visit(std::span(space_.items).subspan(first, last - first));
    for (; first < last; first += std::min(troop_size, last - first)) {
      if (first > 0) graph_.let_go();
      end += move(first, std::min(troop_size, last - first), end, dice_ / step);
    }
  }

  const auto moves = [&](const auto& all) { return std::span(all).subspan(draws, end - draws); };
  return {.items = moves(space_.items),
          .referrers = moves(space_.referrers),
          .walkers = moves(space_.walkers),
          .starts = std::span(space_.items).first(draws)};
}

bool Walker::start() {
  const auto weights = graph_.item_weights().reader();
  std::vector<double>& sums = space_.seed_sums;
  sums.clear();
  double total = 0;
  for (const QuerySeed& seed : query_.seeds) {
    sums.push_back(total += seed.weight * seed.recency * weights[seed.item]);
  }
  if (total <= 0) return false;

  const std::size_t draws = query_.request.draws;
  const std::size_t entries = draws * (query_.request.depth + 1);
  space_.walkers.resize(entries);
  space_.items.resize(entries);
  space_.referrers.resize(entries);
  std::ranges::iota(std::span(space_.walkers).first(draws), 0U);

  // Each seed gets its exact share of the walkers, rounded by one throw. That has the chances of
  // separate draws with less noise, and walkers who are lined up by seed read predictably.
  const double rounding = (dice_ / 0).fraction(0);
  for (std::size_t first = 0; const auto& [seed, sum] : std::views::zip(query_.seeds, sums)) {
    const double share = sum / total * static_cast<double>(draws);
    const std::size_t end = std::min(static_cast<std::size_t>(share + rounding), draws);
    std::ranges::fill(std::span(space_.items).subspan(first, end - first), seed.item);
    first = end;
  }
  return true;
}

std::size_t Walker::move(std::size_t first, std::size_t count, std::size_t end, Dice dice) {
  const auto walkers = std::span(space_.walkers).subspan(end, count);
  std::ranges::copy(std::span(space_.walkers).subspan(first, count), walkers.begin());
  const Troop troop{.walkers = walkers,
                    .from = std::span(space_.items).subspan(first, count),
                    .referrers = std::span(space_.referrers).subspan(end, count),
                    .to = std::span(space_.items).subspan(end, count)};

  choose_referrers(troop, dice);
  const std::span random(space_.item_random);
  count = drop_stopped(troop.referrers, walkers, random);

  const auto proportion = query_.request.algorithm == Algorithm::emu
                              ? storage::Proportion::edge_and_item_weight
                              : storage::Proportion::item_weight;
  space_.item_sampler.draw(graph_, proportion, troop.referrers.first(count), random, troop.to);
  return drop_stopped(troop.to.first(count), walkers, troop.referrers);
}

void Walker::choose_referrers(const Troop& troop, Dice dice) {
  const std::size_t count = troop.walkers.size();
  space_.rows.resize(count);
  space_.user_random.resize(count);
  space_.item_random.resize(count);
  graph_.rows(users_of_item, troop.from, space_.rows);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t bits = dice.roll(troop.walkers[i]);
    space_.user_random[i] = bits >> 32;
    space_.item_random[i] = static_cast<std::uint32_t>(bits);
  }
  graph_.pick<UserId>(space_.rows, space_.user_random, troop.referrers);
  if (!circle_ && query_.asker == none<UserId>) return;

  // That draw was even among all users. It stands where a stranger was wanted and found.
  std::vector<std::uint32_t> unsettled;
  const Dice circle_dice = dice / 0;
  Circle::Odds odds;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (circle_ && (i == 0 || troop.from[i] != troop.from[i - 1])) {
      odds = circle_->odds(troop.from[i], space_.rows[i]);
    }
    const double fraction = odds.share > 0 ? circle_dice.fraction(troop.walkers[i]) : 1;
    UserId& referrer = troop.referrers[i];
    if (fraction < odds.share) {
      referrer = odds.choose(fraction);
    } else if (!is_stranger(referrer)) {
      referrer = none<UserId>;
      if (space_.rows[i].degree() > 1) unsettled.push_back(i);
    }
  }
  choose_again(troop, std::move(unsettled), dice);
}

void Walker::choose_again(const Troop& troop, std::vector<std::uint32_t> unsettled, Dice dice) {
  // A row with a stranger in it outlasts this many tries once in 10²⁷ times. Only a write that
  // overlaps the query can leave none, and then the walker stops.
  const std::size_t most_tries = 64 * (1 + (circle_ ? circle_->size() : 1));
  std::vector<Row<UserId>> rows;
  std::vector<UserId> drawn;
  for (std::size_t attempt = 1; !unsettled.empty() && attempt <= most_tries; ++attempt) {
    const Dice again = dice / attempt;
    rows.clear();
    for (const std::uint32_t i : unsettled) {
      space_.user_random[rows.size()] = again.roll(troop.walkers[i]) >> 32;
      rows.push_back(space_.rows[i]);
    }
    drawn.resize(rows.size());
    graph_.pick<UserId>(rows, space_.user_random, drawn);
    for (const auto [i, user] : std::views::zip(unsettled, drawn)) {
      if (is_stranger(user)) troop.referrers[i] = user;
    }
    std::erase_if(unsettled, [&](std::uint32_t i) { return troop.referrers[i] != none<UserId>; });
  }
}

}  // namespace forage
