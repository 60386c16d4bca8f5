#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "engine/knn/lot.hpp"
#include "engine/knn/nearest.hpp"
#include "forage/specimens.hpp"

namespace forage::knn {

/// Labels are numbered for voting, which therefore cannot depend on their names.
using Label = std::uint32_t;
inline constexpr Label no_label = std::numeric_limits<Label>::max();

struct Voter {
  Label label = no_label;
  Lot lot = 0;
};

struct Total {
  Label label = no_label;
  Lot lot = 0;  ///< The sum of its voters' lots.
  double votes = 0;
};

/// The two ways to count, as indices.
inline constexpr std::size_t majority = 0;
inline constexpr std::size_t weighted = 1;
template <class T>
using ByVote = std::array<T, 2>;

/// Counts the votes of one query's neighbours, for ever larger k. Reusable, by one thread.
class Poll {
 public:
  /// Starts again, with neighbours whose indices point into `voters`. Both must outlive the count.
  void open(std::span<const Candidate> sorted, std::span<const Voter> voters);

  /// Lets the k nearest vote. Costs only what k adds to the last call's.
  void widen(std::size_t k);

  [[nodiscard]] std::span<const Total> totals(std::size_t vote) const { return totals_[vote]; }

 private:
  struct Count {
    Total total;
    ByVote<double> whole{};
    ByVote<double> tied{};  ///< From those at the kth place, before they share.
  };

  void count(const Candidate& neighbor, bool tied);

  std::span<const Candidate> sorted_;
  std::span<const Voter> voters_;
  std::size_t counted_ = 0;
  std::vector<Count> counts_;
  std::vector<std::size_t> places_;  ///< By label: where it is in `counts_`, if it is there.
  ByVote<std::vector<Total>> totals_;
};

/// Sets `leaders` to the labels with the most votes. Under `random`, `lot` picks one of them.
void find_leaders(std::span<const Total> totals, Ties ties, Lot lot, std::vector<Total>& leaders);

/// The label and the tied labels of a verdict; its votes are left empty.
[[nodiscard]] Verdict verdict_of(std::span<const Total> leaders, Ties ties,
                                 std::span<const std::string> names);

}  // namespace forage::knn
