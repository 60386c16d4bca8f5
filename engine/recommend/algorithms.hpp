#pragma once

#include <optional>

#include "engine/recommend/picks.hpp"
#include "engine/recommend/query.hpp"
#include "engine/recommend/scratch.hpp"

// Each gives nothing if the query has no seed that it can use. docs/algorithms.md defines them.
namespace forage {

[[nodiscard]] std::optional<Picks> spread(GraphView& graph, const Query& query, Scratch& scratch);
[[nodiscard]] std::optional<Picks> tanimoto(GraphView& graph, const Query& query, Scratch& scratch);
/// Bird, Emu or Weaver.
[[nodiscard]] std::optional<Picks> rank_walk(GraphView& graph, const Query& query,
                                             Scratch& scratch);
[[nodiscard]] Picks popular(GraphView& graph, const Query& query, Scratch& scratch);

/// The query's own algorithm, or what it falls back to.
[[nodiscard]] Picks pick(GraphView& graph, const Query& query, Scratch& scratch);

}  // namespace forage
