#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tools/cli/command.hpp"

namespace forage::cli {

/// The file that `flag` names for a plot. Ask before the work: it throws Usage for a name that
/// promises another format, which also keeps a slip from overwriting data.
[[nodiscard]] std::optional<std::string> plot_path(const Arguments& arguments,
                                                   const std::string& flag);

void save_plot(const std::string& path, std::string_view svg);

}  // namespace forage::cli
