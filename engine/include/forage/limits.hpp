#pragma once

#include <cstddef>

/// A request past one of these is refused with `too_large`.
namespace forage::limits {

inline constexpr std::size_t id_bytes = 4096;            ///< Also a tag, a label or a name.
inline constexpr std::size_t batch_changes = 1'000'000;  ///< In one write; an import has no limit.
inline constexpr std::size_t list_entries = 1'000'000;   ///< Seeds, filters or tags in one request.
inline constexpr std::size_t top = 1'000'000;            ///< `offset + top`, `top_users` and `k`.
inline constexpr std::size_t walk_moves = 10'000'000;    ///< `draws × depth`.
inline constexpr std::size_t walk_depth = 1000;
inline constexpr std::size_t json_depth = 32;
inline constexpr std::size_t line_bytes = 64 << 20;   ///< In a file, or in `forage batch`.
inline constexpr std::size_t quoted_bytes = 1 << 20;  ///< A quoted field that spans lines.
inline constexpr double weight = 1e18;                ///< In magnitude.
inline constexpr double tune_seconds = 3600;

inline constexpr std::size_t specimens = 4'000'000'000;  ///< That a collection has ever held.
inline constexpr std::size_t dimensions = 100'000;  ///< In a vector, a shape or a row of distances.
inline constexpr std::size_t unknowns = 100'000;    ///< In one request.
inline constexpr std::size_t plotted_unknowns = 100;
inline constexpr std::size_t plotted_specimens = 2000;
inline constexpr std::size_t listed_ties =
    100;  ///< Beyond k. More are not refused: they vote unlisted.
inline constexpr std::size_t k_max = 1000;
inline constexpr std::size_t rounds = 10'000;
inline constexpr std::size_t round_draws = 1'000'000'000;  ///< `balanced × specimens`.
inline constexpr std::size_t results = 1'000'000;  ///< `unknowns × k`, or a validation's details.

}  // namespace forage::limits
