#include <algorithm>
#include <format>

#include "engine/knn/operations.hpp"
#include "engine/knn/queries.hpp"
#include "engine/knn/rounds.hpp"
#include "engine/knn/scorecard.hpp"
#include "engine/parallel.hpp"
#include "engine/validation.hpp"
#include "forage/limits.hpp"
#include "storage/failure.hpp"

namespace forage::knn {
namespace {

void validate_settings(const Validate& request) {
  if (request.k_max == 0) fail(Code::invalid, "k_max must be 1 or more");
  validate(Balance{request.balanced, request.sample_size});
  const auto& percent = request.percentiles;
  const bool ordered =
      percent.size() == 2 && percent[0] >= 0 && percent[0] <= percent[1] && percent[1] <= 100;
  if (!ordered)
    fail(Code::invalid, "percentiles must be two numbers from 0 to 100, the lower first");
}

/// Classifies every specimen by the others. It holds a batch of specimens and their neighbours at a
/// time, never the table of all distances.
class CrossValidation {
 public:
  CrossValidation(const Space& space, const Validate& request)
      : space_(&space),
        request_(&request),
        census_(space, request.seed, request.without_labels),
        rounds_(census_, {request.balanced, request.sample_size}, space.threads),
        k_max_(std::min<std::size_t>(request.k_max, rounds_.specimens() - 1)) {
    if (request.balanced > 0 && rounds_.sample_size() == 1) {
      fail(Code::invalid,
           "with one specimen of each label in a round, none can be classified correctly; raise "
           "sample_size, or leave out {} with without_labels",
           smallest_label());
    }
    if (k_max_ == 0) fail_without_voters();
    validate_at_most("k_max", k_max_, limits::k_max);
    if (request.details) {
      validate_at_most("the number of details (specimens × rounds × k_max)",
                       rounds_.specimens() * rounds_.count() * k_max_, limits::results);
    }
  }

  Validation run() {
    const Scorecard blank(k_max_, rounds_.count());
    std::vector<Desk> desks(thread_count(space_->threads), Desk{.cards = {blank, blank}});
    const Admit drawn = [&](const Page::Row& row) { return rounds_.ever_draws(row.slot); };
    const std::size_t batch = desks.size() * Page::slots(space_->geometry.form());

    Validation result = heading();
    for (Slot next = 0; next < space_->collection->slots();) {
      const auto queries = stored_queries(*space_, next, batch, drawn);
      std::vector<std::vector<Trial>> trials(queries.size());
      rounds_.search(*space_, queries, k_max_, drawn,
                     [&](const Query& query, std::span<const Candidate> sorted, unsigned worker) {
                       trials[&query - queries.data()] = classify(query, sorted, desks[worker]);
                     });
      for (auto& some : trials) std::ranges::move(some, std::back_inserter(details_));
    }
    if (request_->details) result.details = std::move(details_);

    auto& cards = desks.front().cards;
    for (const Desk& desk : std::span(desks).subspan(1)) {
      for (const auto vote : {majority, weighted}) cards[vote].absorb(desk.cards[vote]);
    }
    const std::size_t specimens = rounds_.specimens();
    for (std::size_t k = 1; k <= k_max_; ++k) {
      result.steps.emplace_back(k, cards[majority].accuracy(k, specimens, *request_),
                                cards[weighted].accuracy(k, specimens, *request_));
    }
    result.best = {cards[majority].best(specimens, census_.labels.names()),
                   cards[weighted].best(specimens, census_.labels.names())};
    return result;
  }

 private:
  /// What one thread works with, on cache lines of its own.
  struct alignas(64) Desk {
    ByVote<Scorecard> cards;
    Poll poll{};
    std::vector<Candidate> drawn{};
    ByVote<std::vector<Total>> leaders{};
  };

  /// Scores one specimen in each of its rounds at each k. Returns the trials if details are wanted.
  std::vector<Trial> classify(const Query& query, std::span<const Candidate> sorted,
                              Desk& desk) const {
    std::vector<Trial> trials;
    const auto [label, lot] = census_.voters[query.slot];
    for (std::size_t round = 0; round < rounds_.count(); ++round) {
      if (!rounds_.involves(round, query)) continue;
      rounds_.select(round, sorted, k_max_, desk.drawn);
      desk.poll.open(desk.drawn, census_.voters);
      for (std::size_t k = 1; k <= k_max_; ++k) {
        desk.poll.widen(k);
        for (const auto vote : {majority, weighted}) {
          auto& leaders = desk.leaders[vote];
          find_leaders(desk.poll.totals(vote), request_->ties, mix(lot, round), leaders);
          desk.cards[vote].record(k, round, label,
                                  leaders.size() == 1 ? leaders[0].label : no_label);
        }
        if (request_->details) trials.push_back(trial(query, round, k, desk));
      }
    }
    return trials;
  }

  [[nodiscard]] Trial trial(const Query& query, std::size_t round, std::size_t k,
                            const Desk& desk) const {
    const auto names = census_.labels.names();
    return {.id = query.id,
            .label = names[census_.voters[query.slot].label],
            .round = request_->balanced > 0 ? std::optional(round + 1) : std::nullopt,
            .k = k,
            .majority = verdict_of(desk.leaders[majority], request_->ties, names),
            .weighted = verdict_of(desk.leaders[weighted], request_->ties, names)};
  }

  /// The parts of the answer that are known before any vote.
  [[nodiscard]] Validation heading() const {
    Validation result{.specimens = census_.size, .metric = space_->geometry.metric()};
    if (request_->balanced > 0) {
      result.balanced = request_->balanced;
      result.sample_size = rounds_.sample_size();
      result.percentiles = request_->percentiles;
    }
    if (census_.members.size() == 1) {
      result.warnings.push_back(
          std::format("the only label is {}, so every vote is right", smallest_label()));
    }
    if (k_max_ < request_->k_max) {
      result.warnings.push_back(
          std::format("k_max is {}, but k stops at {}, the number of other specimens",
                      request_->k_max, k_max_));
    }
    if (request_->k_max > rounds_.sample_size() || rounds_.sample_size() == 1) {
      result.warnings.push_back(std::format(
          "k_max is {}, but the smallest label, {}, takes part with only {}, so it may be outvoted",
          request_->k_max, smallest_label(), rounds_.sample_size()));
    }
    return result;
  }

  [[nodiscard]] std::string smallest_label() const {
    return quote(census_.labels.names()[rounds_.smallest()]);
  }

  const Space* space_;
  const Validate* request_;
  Census census_;
  Rounds rounds_;
  std::size_t k_max_;
  std::vector<Trial> details_;
};

}  // namespace

Validation answer(const Collection& collection, const Validate& request, unsigned threads) {
  const Space space(collection, request.metric, threads);
  validate_settings(request);
  return CrossValidation(space, request).run();
}

}  // namespace forage::knn
