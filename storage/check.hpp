#pragma once

#include <cstdint>

#include "storage/store.hpp"

namespace forage::storage {

/// Verifies every checksum, and that each graph's rows, samplers, degrees, ids and counts agree.
/// Returns the number of edges, or fails with `corrupt`. Holds eight bytes a node.
std::uint64_t check_graphs(const Store& store);

}  // namespace forage::storage
