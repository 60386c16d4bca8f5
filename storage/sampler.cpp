#include "storage/sampler.hpp"

#include <utility>

namespace forage::storage {

// Vose's method, in whole chances that add up exactly: no rounding is left over at the end to give
// a weight of zero a chance.
std::span<const Choice> ChoiceBuilder::finish() {
  if (total() <= 0) return {};
  chances_.resize(size_);
  short_.resize(size_);
  full_.resize(size_);

  constexpr std::int64_t column = Choice::all_chances;
  const double whole = static_cast<double>(size_) * column;
  std::size_t short_count = 0;
  std::size_t full_count = 0;
  std::int64_t before = 0;
  for (std::uint32_t i = 0; i < size_; ++i) {
    const auto bound = static_cast<std::int64_t>(sums_[i] / total() * whole);
    chances_[i] = bound - std::exchange(before, bound);
    short_[short_count] = full_[full_count] = i;
    short_count += static_cast<std::size_t>(chances_[i] < column);
    full_count += static_cast<std::size_t>(chances_[i] >= column);
  }

  while (short_count > 0) {
    const std::uint32_t taker = short_[--short_count];
    const std::uint32_t giver = full_[full_count - 1];
    table_[taker].chances = static_cast<std::uint32_t>(chances_[taker]);
    table_[taker].ids[1] = table_[giver].ids[0];
    chances_[giver] -= column - chances_[taker];
    if (chances_[giver] < column) short_[short_count++] = full_[--full_count];
  }
  return std::span(table_).first(size_);
}

}  // namespace forage::storage
