#pragma once

#include "engine/recommend/scratch.hpp"
#include "forage/recommend.hpp"
#include "storage/graph_view.hpp"

// From a request to its answer: ids become numbers, an algorithm runs, and numbers become ids.
namespace forage {

[[nodiscard]] Recommendations recommend(storage::GraphView& graph, const Recommend& request,
                                        Scratch& scratch);
[[nodiscard]] Moves raw_walk(storage::GraphView& graph, const Recommend& request, Scratch& scratch);

}  // namespace forage
