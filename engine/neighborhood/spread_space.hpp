#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "storage/cache/row.hpp"

namespace forage {

/// (degree + offset)^−exponent, from a table for all but hubs.
class DegreeDiscount {
 public:
  void prepare(double exponent, double offset = 0) {
    if (!table_.empty() && exponent == exponent_ && offset == offset_) return;
    exponent_ = exponent;
    offset_ = offset;
    table_.resize(table_size);
    for (std::uint32_t degree = 0; degree < table_size; ++degree) table_[degree] = compute(degree);
  }

  float operator()(std::uint32_t degree) const {
    return degree < table_size ? table_[degree] : compute(degree);
  }

 private:
  static constexpr std::uint32_t table_size = 8192;

  /// A degree may read as zero while a write is under way.
  [[nodiscard, gnu::noinline]] float compute(std::uint32_t degree) const {
    return std::pow(static_cast<float>(std::max(degree, 1U) + offset_),
                    static_cast<float>(-exponent_));
  }

  double exponent_ = 0;
  double offset_ = 0;
  std::vector<float> table_;
};

/// A user whom the seeds reach.
struct Reached {
  UserId user;
  float nearness;
  std::uint32_t degree;
};

/// The part of a Scratch that `spread` uses.
struct SpreadSpace {
  DegreeDiscount user_discount;
  DegreeDiscount overlap_discount;
  DegreeDiscount item_discount;

  std::vector<storage::Row<UserId>> seed_rows;
  std::vector<Reached> reached;
  std::vector<Reached> nearest;
  std::vector<storage::Row<ItemId>> voter_rows;
};

}  // namespace forage
