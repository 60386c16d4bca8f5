#include "engine/knn/scorecard.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace forage::knn {
namespace {

/// Interpolates between order statistics, as R's quantile() and NumPy do by default.
double percentile(std::span<const double> sorted, double percent) {
  const double rank = percent / 100 * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   rank - std::floor(rank));
}

double ratio(std::uint64_t part, std::uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

void Scorecard::absorb(const Scorecard& other) {
  std::ranges::transform(correct_, other.correct_, correct_.begin(), std::plus{});
  for (const auto& [key, count] : other.confusion_) confusion_[key] += count;
}

std::span<const std::uint32_t> Scorecard::correct_by_round(std::size_t k) const {
  return std::span(correct_).subspan((k - 1) * rounds_, rounds_);
}

std::uint64_t Scorecard::correct(std::size_t k) const {
  return std::ranges::fold_left(correct_by_round(k), std::uint64_t{0}, std::plus{});
}

Accuracy Scorecard::accuracy(std::size_t k, std::size_t specimens, const Validate& request) const {
  Accuracy result{.accuracy = ratio(correct(k), specimens * rounds_), .correct = correct(k)};
  if (request.balanced == 0) return result;

  std::vector<double> rounds;
  for (const auto count : correct_by_round(k)) rounds.push_back(ratio(count, specimens));
  if (request.details) result.rounds = rounds;
  std::ranges::sort(rounds);
  result.low = percentile(rounds, request.percentiles.front());
  result.high = percentile(rounds, request.percentiles.back());
  return result;
}

BestStep Scorecard::best(std::size_t specimens, std::span<const std::string> names) const {
  BestStep step{.k = 1};
  for (std::size_t k = 2; k * rounds_ <= correct_.size(); ++k) {
    if (correct(k) > correct(step.k)) step.k = k;
  }
  step.accuracy = ratio(correct(step.k), specimens * rounds_);

  std::map<std::string, ConfusionRow> rows;
  for (const auto& [key, count] : confusion_) {
    if (key.first != step.k) continue;
    ConfusionRow& row = rows[names[key.second >> 32U]];
    const auto predicted = static_cast<Label>(key.second);
    (predicted == no_label ? row.tied : row.predicted[names[predicted]]) = count;
  }
  for (auto& [name, row] : rows) {
    row.label = name;
    step.confusion.push_back(std::move(row));
  }
  return step;
}

}  // namespace forage::knn
