#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

namespace forage {

/// The defaults were chosen on validation splits of five data sets; `tune` refits them to a graph.
struct SpreadConstants {
  double seed_degree = 0.35;    ///< A popular seed says less about its users.
  double user_offset = 5;       ///< Added to a user's degree before the next applies.
  double user_degree = 0.65;    ///< A busy user is less near.
  double vote = 1.2;            ///< How much more a nearer user's vote counts.
  double seed_cover = 0.15;     ///< In the second vote, a well-covered seed counts less.
  double overlap_degree = 0.4;  ///< Sharing a popular item is less of a repetition.
  double overlap = 0.5;         ///< In the second vote, a user who repeats others counts less.
  double item_degree = 0.22;    ///< A popular item needs more votes.

  /// From the values of `spread_parameters`, in order; the defaults from none.
  [[nodiscard]] static constexpr SpreadConstants from(std::span<const double> values);

  friend bool operator==(const SpreadConstants&, const SpreadConstants&) = default;
};

/// A constant, and the range that tuning searches.
struct SpreadParameter {
  std::string_view name;
  double SpreadConstants::* member;
  double lowest;
  double highest;
};

/// In the order that a graph stores them.
inline constexpr auto spread_parameters = std::to_array<SpreadParameter>({
    {"seed_degree", &SpreadConstants::seed_degree, 0, 1.2},
    {"user_offset", &SpreadConstants::user_offset, 0, 60},
    {"user_degree", &SpreadConstants::user_degree, 0, 1.2},
    {"vote", &SpreadConstants::vote, 0.5, 5},
    {"seed_cover", &SpreadConstants::seed_cover, 0, 0.8},
    {"overlap_degree", &SpreadConstants::overlap_degree, 0, 1.2},
    {"overlap", &SpreadConstants::overlap, 0, 1.5},
    {"item_degree", &SpreadConstants::item_degree, -0.2, 0.9},
});

constexpr SpreadConstants SpreadConstants::from(std::span<const double> values) {
  SpreadConstants constants;
  for (std::size_t i = 0; i < values.size(); ++i)
    constants.*spread_parameters.at(i).member = values[i];
  return constants;
}

}  // namespace forage
