#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "forage/files.hpp"

namespace forage::files {

/// What a column can be to a reader, and the names it usually goes by. Names are parted by spaces,
/// and match in any letter case, with any punctuation, and with "id", "code" or the like appended.
struct Role {
  enum class Need : std::uint8_t {
    required,
    optional,
    named,  ///< Optional, and never assumed of a file with no header.
  };

  std::string_view name;
  Need need = Need::required;
  std::string_view usual{};
  std::string_view last_resort{};  ///< These count only if no column has a usual name.

  /// 2 for a usual name or the role's own, 1 for a last resort, else 0.
  [[nodiscard]] int fit(std::string_view column) const;
};

/// Role → column from 0.
using Casting = std::map<std::string, std::size_t, std::less<>>;

/// The column that a user means by a name or a number from 1.
[[nodiscard]] std::optional<std::size_t> find_column(std::span<const std::string> names,
                                                     std::string_view wanted);

/// As find_column(), but fails with the names there are.
[[nodiscard]] std::size_t require_column(std::span<const std::string> names,
                                         std::string_view wanted);

/// Gives each role the column that `options` states, or else the one with its usual name. If every
/// name is empty there is no header, and roles take columns in order. Fails where there is doubt.
[[nodiscard]] Casting cast_roles(std::span<const Role> roles, std::span<const std::string> names,
                                 const FileOptions& options);

}  // namespace forage::files
