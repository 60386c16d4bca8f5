#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/knn/vote.hpp"

namespace forage::knn {

/// How one way of voting fared in a validation, at each k and in each round.
class Scorecard {
 public:
  Scorecard() = default;
  Scorecard(std::size_t k_max, std::size_t rounds) : rounds_(rounds), correct_(k_max * rounds) {}

  /// `predicted` is `no_label` for a tie.
  void record(std::size_t k, std::size_t round, Label actual, Label predicted) {
    if (predicted == actual) ++correct_[(k - 1) * rounds_ + round];
    ++confusion_[{k, (std::uint64_t{actual} << 32U) | predicted}];
  }

  void absorb(const Scorecard& other);

  /// `specimens` is how many each round had.
  [[nodiscard]] Accuracy accuracy(std::size_t k, std::size_t specimens,
                                  const Validate& request) const;
  [[nodiscard]] BestStep best(std::size_t specimens, std::span<const std::string> names) const;

 private:
  [[nodiscard]] std::span<const std::uint32_t> correct_by_round(std::size_t k) const;
  [[nodiscard]] std::uint64_t correct(std::size_t k) const;

  std::size_t rounds_ = 0;
  std::vector<std::uint32_t> correct_;
  /// By k and the two labels. Sparse, since there may be thousands of labels.
  boost::unordered_flat_map<std::pair<std::size_t, std::uint64_t>, std::uint64_t> confusion_;
};

}  // namespace forage::knn
