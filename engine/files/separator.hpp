#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/files/lines.hpp"

namespace forage::files {

/// A table's lines have equally many fields, and that gives its separator away.
enum class Shape : std::uint8_t { table, ragged };

/// Whether a line above a table, or its first field, is a remark such as `# 3 columns`.
[[nodiscard]] bool is_comment(std::string_view text);

/// The separator that `stated` names, or else the one that the first lines use. " " stands for any
/// run of spaces and tabs.
[[nodiscard]] std::string find_separator(Lines& lines, Shape shape,
                                         const std::optional<std::string>& stated);

}  // namespace forage::files
