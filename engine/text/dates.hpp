#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "forage/changes.hpp"

namespace forage {

/// A date as it was written, with a time of day if it had one.
struct WrittenDate {
  std::optional<Time> day_first{};    ///< 3/4/2024 as the third of April.
  std::optional<Time> month_first{};  ///< The same, unless the spelling leaves the order open.
};

/// Reads ISO 8601 and the usual other spellings: `2024/3/4`, `4.3.2024 13:05`, `3/4/24 1:05 PM`,
/// `4-Mar-24`, `Mon, 4 Mar 2024 13:05:00 +0100`, `March 4th, 2024`. With no zone a time is UTC.
/// Both readings are absent if `text` is no date.
[[nodiscard]] WrittenDate read_date(std::string_view text);

/// Unix seconds, or a date that can be read in only one way.
[[nodiscard]] std::optional<Time> parse_time(std::string_view text);

/// Seconds, or a number and a unit: `90s`, `15m`, `12h`, `30d`, `2w`, `1y`.
[[nodiscard]] std::optional<Duration> parse_duration(std::string_view text);

}  // namespace forage
