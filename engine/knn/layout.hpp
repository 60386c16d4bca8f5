#pragma once

#include <span>

#include "engine/knn/neighbors.hpp"

namespace forage::knn {

/// Places the question's queries in a plane, with their neighbours and a few hundred of the
/// admitted specimens around them.
[[nodiscard]] Layout lay_out(const Space& space, const Question& question,
                             std::span<const Query> queries, const Admit& admit);

}  // namespace forage::knn
