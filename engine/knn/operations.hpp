#pragma once

#include "engine/knn/collection.hpp"
#include "forage/specimens.hpp"

// The requests that read a collection. No answer depends on `threads`, where 0 means every core.
namespace forage::knn {

[[nodiscard]] Neighborhood answer(const Collection& collection, const Neighbors& request,
                                  unsigned threads);
[[nodiscard]] Classification answer(const Collection& collection, const Classify& request,
                                    unsigned threads);
[[nodiscard]] Validation answer(const Collection& collection, const Validate& request,
                                unsigned threads);
[[nodiscard]] DistanceTable answer(const Collection& collection, const Distances& request,
                                   unsigned threads);

}  // namespace forage::knn
