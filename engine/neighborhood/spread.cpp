#include <algorithm>
#include <cmath>
#include <ranges>

#include "engine/neighborhood/electorate.hpp"
#include "engine/neighborhood/nearest_within.hpp"
#include "engine/neighborhood/spread_constants.hpp"
#include "engine/recommend/algorithms.hpp"
#include "engine/recommend/selection.hpp"

namespace forage {
namespace {

constexpr std::size_t most_seeds = 1000;
constexpr std::size_t most_reached = 100'000;
constexpr std::size_t seeds_for_second_vote = 10;

/// Keeps an amount positive, as a Tally needs, and sums of many finite.
float in_range(float amount) { return std::clamp(amount, 1e-30F, 1e30F); }

float power(float base, double exponent) { return std::pow(base, static_cast<float>(exponent)); }

/// Visits a voter's items, each with the vote times that edge's strength over the voter's mean.
void for_each_vote(Row<ItemId> row, float vote, auto visit) {
  double total_strength = 0;
  row.for_each_block(
      [&](const storage::Block& block) { total_strength += block.total_strength(); });
  const float unit = vote * static_cast<float>(row.degree() / total_strength);
  row.for_each_block([&](const storage::Block& block) {
    const auto items = block.likes<ItemId>();
    if (block.strengths().empty()) {
      for (const ItemId item : items) visit(item, unit);
    } else {
      const float* strength = block.strengths().data();
      for (const ItemId item : items) visit(item, unit * *strength++);
    }
  });
}

/// One query, step by step.
class Spread {
 public:
  Spread(GraphView& graph, const Query& query, Scratch& scratch)
      : graph_(graph),
        query_(query),
        scratch_(scratch),
        space_(scratch.spread),
        constants_(SpreadConstants::from(query.spread_constants)),
        votes_(scratch.items.reset(graph.capacity(all_items))) {
    space_.user_discount.prepare(constants_.user_degree, constants_.user_offset);
    space_.overlap_discount.prepare(constants_.overlap_degree);
    space_.item_discount.prepare(constants_.item_degree);
  }

  Picks run() {
    reach_users();
    choose_voters();
    vote();
    if (electorate_.seeds.size() >= seeds_for_second_vote) vote_again();

    Picks picks{.items = select_items()};
    if (query_.request.top_users > 0) picks.users = select_users();
    if (query_.request.explain) picks.because = electorate_.explain(graph_, picks.items, scratch_);
    return picks;
  }

 private:
  [[nodiscard]] std::vector<QuerySeed> latest_seeds() const {
    std::vector<QuerySeed> seeds = query_.seeds;
    if (seeds.size() <= most_seeds) return seeds;
    std::ranges::nth_element(seeds, seeds.begin() + most_seeds, std::greater{},
                             [](const QuerySeed& s) { return std::pair(s.lateness, s.item); });
    seeds.resize(most_seeds);
    std::ranges::sort(seeds, {}, &QuerySeed::item);
    return seeds;
  }

  void reach_users() {
    const std::vector<QuerySeed> seeds = latest_seeds();
    electorate_.seeds.assign_range(seeds | std::views::transform(&QuerySeed::item));
    const std::uint32_t reach = most_reached / seeds.size();
    graph_.whole_rows(users_of_item, electorate_.seeds, space_.seed_rows, reach);
    for (const Row<UserId>& row : space_.seed_rows) row.prefetch();

    Tally<UserId>& given = scratch_.users.reset(graph_.capacity(all_users));
    electorate_.pulls.reserve(seeds.size());
    for (const auto& [seed, row] : std::views::zip(seeds, space_.seed_rows)) {
      const std::uint32_t degree = row.degree();
      const float pull =
          in_range(storage::strength(seed.weight) * static_cast<float>(seed.recency) *
                   power(static_cast<float>(degree), -constants_.seed_degree));
      electorate_.pulls.push_back(pull);
      row.for_each([&](UserId user) { given.add(user, pull); }, degree - std::min(degree, reach));
    }
  }

  void choose_voters() {
    const Tally<UserId>& given = scratch_.users;
    const auto degrees = graph_.user_degrees().reader();
    const std::uint64_t fewest = std::max<std::uint64_t>(2, query_.min_items);
    space_.reached.resize(std::max(space_.reached.size(), given.ids().size()));
    Reached* end = space_.reached.data();
    const DegreeDiscount& discount = space_.user_discount;
    given.for_each_with(
        degrees, [&, asker = query_.asker](UserId user, float amount, std::uint32_t degree) {
          *end = {user, amount * discount(degree), degree};
          end += static_cast<int>(degree >= fewest) & static_cast<int>(user != asker);
        });
    reached_ = {space_.reached.data(), end};

    nearest_within_budget(reached_, space_.nearest);
    electorate_.voters.assign_range(space_.nearest | std::views::transform(&Reached::user));
    graph_.whole_rows(items_of_user, electorate_.voters, space_.voter_rows);
  }

  void vote() {
    const auto& rows = space_.voter_rows;
    electorate_.votes.resize(rows.size());
    for (std::size_t voter = 0; voter < rows.size(); ++voter) {
      rows[voter].prefetch();
      electorate_.votes[voter] = in_range(power(space_.nearest[voter].nearness, constants_.vote));
    }
    const bool outgrows_cache = graph_.capacity(all_items) > 250'000;
    for (std::size_t voter = 0; voter < rows.size(); ++voter) {
      if (outgrows_cache && voter + 2 < rows.size()) {
        rows[voter + 2].for_each([&](ItemId item) { votes_.prefetch(item); });
      }
      for_each_vote(rows[voter], electorate_.votes[voter],
                    [&](ItemId item, float amount) { votes_.add(item, amount); });
    }
  }

  /// So that neighbours who repeat one another count less, and poorly covered seeds count more.
  void vote_again() {
    // Each item's total becomes its term in one of a voter's two sums. A seed's is stored negated,
    // so one read of each item serves both sums, with no branch.
    std::vector<float> seed_terms;
    seed_terms.reserve(electorate_.seeds.size());
    for (const auto [seed, pull] : std::views::zip(electorate_.seeds, electorate_.pulls)) {
      seed_terms.push_back(votes_[seed] > 0 ? -pull * power(votes_[seed], -constants_.seed_cover)
                                            : 0);
    }
    discount(space_.overlap_discount, [&](ItemId item, float term) { votes_.rework(item) = term; });
    for (const auto [seed, term] : std::views::zip(electorate_.seeds, seed_terms)) {
      votes_.rework(seed) = term;
    }

    for (const auto [row, vote] : std::views::zip(space_.voter_rows, electorate_.votes)) {
      float seeds = 0;
      float others = 0;
      row.for_each([&](ItemId item) {
        const float term = votes_[item];
        const float other = std::max(term, 0.0F);
        others += other;
        seeds += other - term;
      });
      const std::uint32_t degree = row.degree();
      vote = others <= 0
                 ? 0
                 : in_range(power(seeds * space_.user_discount(degree), constants_.vote) *
                            power(vote * static_cast<float>(degree) / others, constants_.overlap));
    }

    for (const ItemId item : votes_.ids()) votes_.rework(item) = 0;
    for (const auto [row, vote] : std::views::zip(space_.voter_rows, electorate_.votes)) {
      for_each_vote(row, vote, [&](ItemId item, float amount) { votes_.rework(item) += amount; });
    }
  }

  /// Visits each item with its votes discounted by its degree. It uses the votes up.
  void discount(const DegreeDiscount& by_degree, auto visit) {
    const auto degrees = graph_.item_degrees().reader();
    for (const ItemId item : query_.held_out) {
      if (degrees[item] > 1)
        votes_.rework(item) *= by_degree(degrees[item] - 1) / by_degree(degrees[item]);
    }
    votes_.for_each_with(degrees, [&](ItemId item, float votes, std::uint32_t degree) {
      visit(item, votes * by_degree(degree));
    });
  }

  std::vector<Pick<ItemId>> select_items() {
    const Tally<ItemId>* support = electorate_.support(graph_, query_, scratch_);
    ItemSelection selection(graph_, query_, scratch_);
    const auto offer = [&](ItemId item, double score) {
      selection.offer(item, score, [&] { return (*support)[item]; });
    };
    if (graph_.state().has_item_weights()) {
      const auto weights = graph_.item_weights().reader();
      discount(space_.item_discount,
               [&](ItemId item, float score) { offer(item, score * weights[item]); });
    } else {
      discount(space_.item_discount, offer);
    }
    return std::move(selection).finish();
  }

  std::vector<Pick<UserId>> select_users() {
    UserSelection selection(graph_, query_, scratch_);
    for (const Reached& neighbor : reached_) selection.offer(neighbor.user, neighbor.nearness);
    return std::move(selection).finish();
  }

  GraphView& graph_;
  const Query& query_;
  Scratch& scratch_;
  SpreadSpace& space_;
  SpreadConstants constants_;
  Tally<ItemId>& votes_;
  std::span<const Reached> reached_;
  Electorate electorate_;
};

}  // namespace

std::optional<Picks> spread(GraphView& graph, const Query& query, Scratch& scratch) {
  if (query.seeds.empty()) return std::nullopt;
  return Spread(graph, query, scratch).run();
}

}  // namespace forage
