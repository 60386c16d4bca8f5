#include <algorithm>
#include <format>

#include "engine/knn/layout.hpp"
#include "engine/knn/neighbors.hpp"
#include "engine/knn/operations.hpp"
#include "engine/knn/rounds.hpp"

namespace forage::knn {
namespace {

/// Identifies the queries of one request.
class Classifier {
 public:
  Classifier(const Space& space, const Classify& request, std::span<const Query> queries)
      : space_(&space), request_(&request), queries_(queries), results_(queries.size()) {}

  std::vector<Identification> by_all_specimens() && {
    search(*space_, each_of(queries_), request_->k, labelled,
           [&](const Query& query, std::span<const Candidate> sorted, unsigned) {
             vote_once(query, sorted);
           });
    return std::move(results_);
  }

  std::vector<Identification> by_balanced_rounds(std::vector<std::string>& warnings) && {
    const Census census(*space_, request_->seed);
    // Outsiders share their rounds; a stored specimen needs rounds that never draw it.
    for (auto rest = queries_; !rest.empty();) {
      const Slot slot = rest.front().slot;
      const std::span run(rest.begin(), std::ranges::find_if(rest, [&](const Query& query) {
                            return query.slot != slot;
                          }));
      const Rounds rounds(census, {request_->balanced, request_->sample_size, slot},
                          space_->threads);
      if (request_->k > rounds.sample_size() && warnings.empty()) {
        warnings.push_back(std::format("k is {}, but each round draws only {} of each label",
                                       request_->k, rounds.sample_size()));
      }
      rounds.search(*space_, run, request_->k, labelled,
                    [&](const Query& query, std::span<const Candidate> sorted, unsigned) {
                      vote_each_round(query, sorted, census, rounds);
                    });
      rest = rest.subspan(run.size());
    }
    return std::move(results_);
  }

 private:
  /// Reads only the neighbours' labels, so a query costs nothing for the rest of the collection.
  void vote_once(const Query& query, std::span<const Candidate> sorted) {
    if (sorted.empty()) fail_without_voters();
    LabelNames labels;
    std::vector<Voter> voters;
    std::vector<Candidate> renumbered;
    for (const auto& [distance, slot] : sorted) {
      const Specimen specimen = space_->collection->specimen(slot);
      renumbered.emplace_back(distance, static_cast<std::uint32_t>(voters.size()));
      voters.emplace_back(labels.number(specimen.label), lot_of(specimen.id, request_->seed));
    }
    Poll poll;
    poll.open(renumbered, voters);
    poll.widen(request_->k);
    conclude(query, sorted, {poll.totals(majority), poll.totals(weighted)}, labels);
  }

  void vote_each_round(const Query& query, std::span<const Candidate> sorted, const Census& census,
                       const Rounds& rounds) {
    ByVote<std::vector<Total>> wins;
    wins.fill(std::vector<Total>(census.members.size()));
    Poll poll;
    std::vector<Candidate> drawn;
    std::vector<Total> leaders;
    const Lot lot = lot_of(query.id, request_->seed);
    for (std::size_t round = 0; round < rounds.count(); ++round) {
      rounds.select(round, sorted, request_->k, drawn);
      poll.open(drawn, census.voters);
      poll.widen(request_->k);
      for (const auto vote : {majority, weighted}) {
        find_leaders(poll.totals(vote), request_->ties, mix(lot, round), leaders);
        if (leaders.size() > 1 && request_->ties == Ties::remove) continue;
        for (const Total& leader : leaders) {
          Total& won = wins[vote][leader.label];
          won = {leader.label, won.lot + leader.lot,
                 won.votes + 1 / static_cast<double>(leaders.size())};
        }
      }
    }
    for (std::vector<Total>& totals : wins) {
      std::erase_if(totals, [](const Total& total) { return total.votes == 0; });
      for (Total& total : totals) total.votes /= static_cast<double>(rounds.count());
    }
    conclude(query, sorted, {wins[majority], wins[weighted]}, census.labels);
  }

  void conclude(const Query& query, std::span<const Candidate> sorted,
                ByVote<std::span<const Total>> totals, const LabelNames& labels) {
    const auto decide = [&](std::size_t vote) {
      std::vector<Total> leaders;
      find_leaders(totals[vote], request_->ties, mix(lot_of(query.id, request_->seed), 0), leaders);
      Verdict verdict = verdict_of(leaders, request_->ties, labels.names());
      for (const Total& total : totals[vote])
        verdict.votes[labels.names()[total.label]] = total.votes;
      return verdict;
    };
    results_[&query - queries_.data()] = {query.id, decide(majority), decide(weighted),
                                          list_neighbors(*space_, sorted, request_->k)};
  }

  const Space* space_;
  const Classify* request_;
  std::span<const Query> queries_;
  std::vector<Identification> results_;
};

}  // namespace

Classification answer(const Collection& collection, const Classify& request, unsigned threads) {
  const Space space(collection, request.metric, threads);
  validate(Balance{request.balanced, request.sample_size});
  const Question question(request);
  const auto queries = question.queries(space, labelled);

  Classification result{.metric = space.geometry.metric()};
  auto found = request.balanced == 0
                   ? Classifier(space, request, queries).by_all_specimens()
                   : Classifier(space, request, queries).by_balanced_rounds(result.warnings);
  if (const std::size_t voters = found.front().neighbors.size(); voters < request.k) {
    result.warnings.push_back(
        std::format("k is {}, but only {} labelled specimens can vote", request.k, voters));
  }
  if (request.layout) result.layout = lay_out(space, question, queries, labelled);
  if (request.unknowns.empty()) {
    result.majority = std::move(found.front().majority);
    result.weighted = std::move(found.front().weighted);
    result.neighbors = std::move(found.front().neighbors);
  } else {
    result.unknowns = std::move(found);
  }
  return result;
}

}  // namespace forage::knn
