#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/neighborhood/spread_space.hpp"

namespace forage {

/// What each voter costs beyond their edges, and what all may cost together. It bounds the time of
/// a query, however popular its seeds.
inline constexpr std::uint32_t voter_cost = 10;
inline constexpr std::uint32_t voter_budget = 20'000;

/// Replaces `nearest` with the nearest of `reached`, in no order, for as long as any of the budget
/// is left. Someone who costs more than all of it, a bot for instance, votes only if nobody else
/// can.
void nearest_within_budget(std::span<const Reached> reached, std::vector<Reached>& nearest);

}  // namespace forage
