#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "engine/knn/search.hpp"

// From what a request asks about to what search() takes.
namespace forage::knn {

/// Fails with `not_found` if the collection has no such specimen.
[[nodiscard]] Query stored_query(const Space& space, std::string_view id);

/// Up to `count` admitted specimens from slot `next` on; `next` moves past them.
[[nodiscard]] std::vector<Query> stored_queries(const Space& space, Slot& next, std::size_t count,
                                                const Admit& admit);

/// One query for each unknown. Fails unless they are measured as the collection is; given as
/// distances, they must reach every admitted specimen.
[[nodiscard]] std::vector<Query> queries_for(const Space& space, std::span<const Unknown> unknowns,
                                             const Admit& admit);

}  // namespace forage::knn
