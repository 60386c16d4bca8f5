#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/files/records.hpp"
#include "engine/files/roles.hpp"

namespace forage::files {

struct Header {
  std::vector<std::string> names{};  ///< One for each column; all empty if the file has no header.
  std::uint64_t last_line = 0;       ///< Rows start below this line.
};

/// Tells a delimited file's header from its rows, and from any titles and comments above it.
[[nodiscard]] Header find_header(Records records, std::span<const Role> roles,
                                 const FileOptions& options);

}  // namespace forage::files
