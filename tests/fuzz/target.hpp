#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "forage/error.hpp"

// Each fuzz target defines these two functions.
namespace forage::fuzz {

/// Well-formed inputs for mutation to start from.
[[nodiscard]] std::vector<std::string> seeds();

/// Throws, or crashes, if the input shows a fault.
void try_input(std::string_view input);

/// Bad input must be refused on purpose. Any other code comes from an exception nobody expected.
inline void require_refusal(const Error& error) {
  if (error.code != Code::invalid && error.code != Code::too_large) {
    throw std::logic_error("an accidental failure: " + error.message);
  }
}

}  // namespace forage::fuzz
