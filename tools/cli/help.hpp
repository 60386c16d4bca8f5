#pragma once

#include <string>

#include "tools/cli/command.hpp"

namespace forage::cli {

/// "forage add DB USER ITEM [options]".
[[nodiscard]] std::string synopsis(const Command& command);

/// "--top N".
[[nodiscard]] std::string synopsis(const Flag& flag);

[[nodiscard]] std::string help(const Command& command);

/// The list of commands.
[[nodiscard]] std::string overview();

}  // namespace forage::cli
