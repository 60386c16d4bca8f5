#pragma once

#include <string_view>
#include <vector>

#include "tools/cli/output.hpp"

namespace forage::cli {

/// Lays out any JSON answer: its plain fields as one record, then a sheet for each list of objects.
/// The record is a row under a header if `across`, and otherwise a line for each field.
[[nodiscard]] std::vector<Sheet> outline(std::string_view answer, bool across);

}  // namespace forage::cli
