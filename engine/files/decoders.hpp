#pragma once

#include <memory>
#include <string>

#include "engine/files/input.hpp"

// Each reads `source` through one library. Damaged or cut-off input is an error that starts with
// `name`, never an early end.
namespace forage::files {

[[nodiscard]] std::unique_ptr<Input> gunzip(std::unique_ptr<Input> source, std::string name);
[[nodiscard]] std::unique_ptr<Input> unzstd(std::unique_ptr<Input> source, std::string name);
[[nodiscard]] std::unique_ptr<Input> to_utf8(std::unique_ptr<Input> source, std::string name,
                                             const std::string& encoding);

}  // namespace forage::files
