#pragma once

#include <vector>

#include "forage/files.hpp"
#include "tools/cli/command.hpp"

namespace forage::cli {

/// `own`, followed by the flags of any command that reads a file.
[[nodiscard]] std::vector<Flag> with_file_flags(std::vector<Flag> own);

/// Throws Usage.
[[nodiscard]] FileOptions file_options(const Arguments& arguments);

}  // namespace forage::cli
