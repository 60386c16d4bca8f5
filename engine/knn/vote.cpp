#include "engine/knn/vote.hpp"

#include <algorithm>
#include <utility>

#include "engine/knn/geometry.hpp"

namespace forage::knn {
namespace {

/// Also so near that a sum of reciprocals could overflow.
bool coincides(const Candidate& neighbor) { return neighbor.distance < 1e-290; }

}  // namespace

void Poll::open(std::span<const Candidate> sorted, std::span<const Voter> voters) {
  sorted_ = sorted;
  voters_ = voters;
  counted_ = 0;
  counts_.clear();
}

void Poll::count(const Candidate& neighbor, bool tied) {
  const auto [label, lot] = voters_[neighbor.index];
  if (label >= places_.size()) places_.resize(label + 1);
  std::size_t& place = places_[label];
  if (place >= counts_.size() || counts_[place].total.label != label) {
    place = counts_.size();
    counts_.push_back({.total{.label = label}});
  }

  counts_[place].total.lot += lot;
  ByVote<double>& votes = tied ? counts_[place].tied : counts_[place].whole;
  votes[majority] += 1;
  if (coincides(neighbor)) {
    votes[weighted] += 1;
  } else if (!coincides(sorted_.front())) {
    votes[weighted] += 1 / neighbor.distance;
  }
}

void Poll::widen(std::size_t k) {
  const Nearest nearest = nearest_of_sorted(sorted_, k);
  if (counted_ < nearest.neighbors.size()) {
    for (auto& [total, whole, tied] : counts_) {
      for (const auto vote : {majority, weighted}) whole[vote] += std::exchange(tied[vote], 0);
    }
    for (; counted_ < nearest.neighbors.size(); ++counted_) {
      count(sorted_[counted_], counted_ >= nearest.whole);
    }
  }
  for (const auto vote : {majority, weighted}) {
    totals_[vote].clear();
    for (const auto& [total, whole, tied] : counts_) {
      const double votes = whole[vote] + tied[vote] * nearest.tied_share;
      if (votes > 0) totals_[vote].emplace_back(total.label, total.lot, votes);
    }
  }
}

void find_leaders(std::span<const Total> totals, Ties ties, Lot lot, std::vector<Total>& leaders) {
  double most = 0;
  for (const Total& total : totals) most = std::max(most, total.votes);
  leaders.clear();
  for (const Total& total : totals) {
    if (total.votes >= most * (1 - rounding)) leaders.push_back(total);  // Three thirds are one.
  }
  if (ties == Ties::random && leaders.size() > 1) {
    leaders = {std::ranges::max(leaders, {}, [&](const Total& t) { return mix(lot, t.lot); })};
  }
}

Verdict verdict_of(std::span<const Total> leaders, Ties ties, std::span<const std::string> names) {
  Verdict verdict;
  if (leaders.size() == 1) {
    verdict.label = names[leaders.front().label];
  } else if (ties == Ties::report) {
    for (const Total& leader : leaders) verdict.tied.push_back(names[leader.label]);
    std::ranges::sort(verdict.tied);
  }
  return verdict;
}

}  // namespace forage::knn
