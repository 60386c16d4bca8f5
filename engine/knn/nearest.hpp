#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "forage/recommend.hpp"

// Choosing k neighbours, for Tanimoto and for classification alike.
namespace forage::knn {

/// Ordered by distance, then by index: the order in which the database first saw them.
struct Candidate {
  double distance = 0;
  std::uint32_t index = 0;

  friend auto operator<=>(const Candidate&, const Candidate&) = default;
};

/// The neighbours, nearest first. Those from `whole` on are tied for the votes that remain.
struct Nearest {
  std::span<const Candidate> neighbors;
  std::size_t whole = 0;
  double tied_share = 1;

  /// The part of a vote that `neighbors[place]` has.
  [[nodiscard]] double share(std::size_t place) const { return place < whole ? 1 : tied_share; }
};

/// The k nearest of candidates that are in order, and all that tie with the kth.
[[nodiscard]] inline Nearest nearest_of_sorted(std::span<const Candidate> sorted, std::size_t k) {
  k = std::min(k, sorted.size());
  if (k == 0) return {};
  const auto tied =
      std::ranges::equal_range(sorted, sorted[k - 1].distance, {}, &Candidate::distance);
  const auto whole = static_cast<std::size_t>(tied.begin() - sorted.begin());
  return {.neighbors = sorted.first(whole + tied.size()),
          .whole = whole,
          .tied_share = static_cast<double>(k - whole) / static_cast<double>(tied.size())};
}

/// Cuts `candidates` down to the k nearest, in no order but with the kth at its place. Under
/// `share`, all that tie with the kth follow it.
inline void keep_nearest(std::vector<Candidate>& candidates, std::size_t k, NeighborTies ties) {
  if (k == 0) candidates.clear();
  if (k == 0 || candidates.size() < k) return;
  const auto kth = candidates.begin() + static_cast<std::ptrdiff_t>(k - 1);
  std::ranges::nth_element(candidates, kth);
  const auto loses = [&](const Candidate& other) {
    return ties == NeighborTies::first || other.distance != kth->distance;
  };
  candidates.erase(std::remove_if(kth + 1, candidates.end(), loses), candidates.end());
}

/// The k nearest of the candidates offered so far, and few others.
class Shortlist {
 public:
  explicit Shortlist(std::size_t k, NeighborTies ties = NeighborTies::share) : k_(k), ties_(ties) {}

  void offer(const Candidate& candidate) {
    if (candidate.distance > reach_) return;
    candidates_.push_back(candidate);
    if (candidates_.size() <= std::max(k_, trimmed_size_ + trimmed_size_ / 2)) return;
    keep_nearest(candidates_, k_, ties_);
    reach_ = candidates_.back().distance;
    trimmed_size_ = candidates_.size();
  }

  /// Nothing farther can be among them.
  [[nodiscard]] double reach() const { return reach_; }
  [[nodiscard]] std::vector<Candidate>& candidates() { return candidates_; }

 private:
  std::size_t k_;
  NeighborTies ties_;
  std::vector<Candidate> candidates_;
  double reach_ = std::numeric_limits<double>::infinity();
  std::size_t trimmed_size_ = 0;
};

/// The k nearest of candidates in any order. The result points into `candidates`, which is cut down
/// and sorted.
[[nodiscard]] inline Nearest choose_nearest(std::vector<Candidate>& candidates, std::size_t k,
                                            NeighborTies ties = NeighborTies::share) {
  keep_nearest(candidates, k, ties);
  std::ranges::sort(candidates);
  return nearest_of_sorted(candidates, k);
}

}  // namespace forage::knn
