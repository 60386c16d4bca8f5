#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/json/codec.hpp"
#include "tools/cli/command.hpp"

// An operation's fields as flags: `top_users` is `--top-users`.
namespace forage::cli {

[[nodiscard]] std::vector<Flag> request_flags(const json::Operation& operation);

/// Spells the flags as JSON and reads that, so that both forms mean the same. Throws Usage.
[[nodiscard]] Request read_request(std::string_view operation, const Arguments& arguments);

/// One line on a field; empty if none has been written.
[[nodiscard]] std::string_view field_help(std::string_view operation, std::string_view field);

}  // namespace forage::cli
