#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace forage {

/// "a, b or c".
[[nodiscard]] std::string either(std::span<const std::string> choices);

/// The choice that `typed` is a slip of the fingers away from, if there is one.
[[nodiscard]] std::optional<std::string> nearest(std::string_view typed,
                                                 std::span<const std::string> choices);

/// The end of a message about a name that is none of `choices`: "did you mean top?" if one is
/// close, and otherwise "expected a, b or c".
[[nodiscard]] std::string suggestion(std::string_view typed, std::span<const std::string> choices);

}  // namespace forage
