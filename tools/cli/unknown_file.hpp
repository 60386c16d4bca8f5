#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tools/cli/invocation.hpp"

namespace forage::cli {

/// Reads the file that --unknown names, as the kind of specimen that the collection holds, and
/// hands it to `ask` in pieces that each fit one request for k neighbours. A plot takes one piece.
void read_unknowns(Invocation& call, const std::string& collection, std::uint64_t k,
                   const std::function<void(std::vector<Unknown>)>& ask);

}  // namespace forage::cli
