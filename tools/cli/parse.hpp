#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/cli/command.hpp"

namespace forage::cli {

/// Reads the words after a command's name. Throws Usage; with `--help` it checks nothing else.
[[nodiscard]] Arguments parse(const Command& command, std::vector<std::string> words);

/// The bytes in a size such as "256M". Throws Usage.
[[nodiscard]] std::uint64_t parse_size(std::string size);

}  // namespace forage::cli
