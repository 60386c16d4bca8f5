#pragma once

#include <optional>

#include "forage/changes.hpp"
#include "storage/write/draft.hpp"

namespace forage {

/// Adds a valid change to a draft, unless it is a collection's; returns whether it did. A write
/// gives `now`, for edges without a time. An import gives nothing, and its tags add up.
bool draft_change(const Change& change, std::optional<Time> now, storage::Draft& draft);

/// The reverse of how a draft takes a time.
[[nodiscard]] inline std::optional<Time> time_of(const storage::Edge& edge) {
  if (edge.time == storage::undated) return std::nullopt;
  return Time{std::chrono::seconds{edge.time}};
}

}  // namespace forage
