#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/knn/census.hpp"
#include "engine/knn/search.hpp"

namespace forage::knn {

struct Balance {
  std::uint64_t rounds = 0;  ///< 0: a single round, of everyone.
  std::optional<std::uint64_t> sample_size{};
  Slot left_out = unstored;  ///< Is never drawn.
};

/// Fails on settings that are wrong whatever the collection holds.
void validate(const Balance& balance);

/// Which specimens take part in each round of a balanced analysis.
class Rounds {
 public:
  Rounds(const Census& census, const Balance& balance, unsigned threads);

  [[nodiscard]] std::size_t count() const { return drawn_.size(); }
  [[nodiscard]] std::size_t specimens() const { return specimens_; }  ///< In each round.
  /// The label with the fewest specimens to draw from, and how many of it a round has.
  [[nodiscard]] Label smallest() const { return smallest_; }
  [[nodiscard]] std::size_t sample_size() const { return sample_size_; }

  [[nodiscard]] bool ever_draws(Slot slot) const { return ever_drawn_[slot]; }

  /// A stored specimen sits out the rounds that did not draw it; an outsider is in all.
  [[nodiscard]] bool involves(std::size_t round, const Query& query) const {
    return query.slot == unstored || query.slot == left_out_ || drawn_[round][query.slot];
  }

  /// Sets `drawn` to the first k of `sorted` that the round drew, and those tied with the kth.
  void select(std::size_t round, std::span<const Candidate> sorted, std::size_t k,
              std::vector<Candidate>& drawn) const;

  /// One search that serves all rounds: it goes deep enough for select() to find k in each.
  void search(const Space& space, std::span<const Query> queries, std::size_t k, const Admit& admit,
              const Found& found) const;

 private:
  void choose_sample_size(const Census& census, const Balance& balance);
  [[nodiscard]] std::vector<bool> draw(const Census& census, std::size_t round) const;

  Slot left_out_;
  Label smallest_ = no_label;
  std::size_t sample_size_ = 0;
  std::size_t specimens_ = 0;
  std::vector<std::vector<bool>> drawn_;  ///< By round, then by slot.
  std::vector<bool> ever_drawn_;
};

}  // namespace forage::knn
