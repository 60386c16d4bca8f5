#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/knn/queries.hpp"

// What the requests Neighbors and Classify have in common.
namespace forage::knn {

/// The specimens that a request asks about: `one`, whose fields it has itself, or `many`.
struct Question {
  Unknown one;
  bool by_id;
  std::span<const Unknown> many;
  std::size_t k;
  bool layout;

  explicit Question(const auto& request)
      : one{request.id.value_or(""), request.vector, request.landmarks, request.distances},
        by_id(request.id.has_value()),
        many(request.unknowns),
        k(request.k),
        layout(request.layout) {}

  [[nodiscard]] std::span<const Unknown> unknowns() const {
    return many.empty() ? std::span(&one, 1) : many;
  }

  /// Fails if the question is unclear or past a limit.
  [[nodiscard]] std::vector<Query> queries(const Space& space, const Admit& admit) const;
};

/// The k nearest as an answer shows them. Of a crowd tied at the kth place, only the earliest.
[[nodiscard]] std::vector<Neighbor> list_neighbors(const Space& space,
                                                   std::span<const Candidate> sorted,
                                                   std::size_t k);

}  // namespace forage::knn
