#include "engine/knn/neighbors.hpp"

#include <algorithm>

#include "engine/knn/layout.hpp"
#include "engine/knn/operations.hpp"
#include "engine/validation.hpp"
#include "forage/limits.hpp"
#include "storage/failure.hpp"

namespace forage::knn {

std::vector<Query> Question::queries(const Space& space, const Admit& admit) const {
  const std::array given{by_id, !one.vector.empty(), !one.landmarks.empty(), !one.distances.empty(),
                         !many.empty()};
  if (std::ranges::count(given, true) != 1) {
    fail(Code::invalid, "give exactly one of id, vector, landmarks, distances and unknowns");
  }
  if (k == 0) fail(Code::invalid, "k must be 1 or more");
  validate_at_most("k", k, limits::top);
  validate_at_most("the number of unknowns", many.size(), limits::unknowns);
  validate_at_most("unknowns × k",
                   many.size() * std::min<std::size_t>(k, space.collection->slots()),
                   limits::results);
  if (layout)
    validate_at_most("the number of unknowns to plot", many.size(), limits::plotted_unknowns);
  for (const Unknown& unknown : unknowns()) {
    if (!unknown.id.empty()) validate_id("id", unknown.id);
  }
  return queries_for(space, unknowns(), admit);
}

std::vector<Neighbor> list_neighbors(const Space& space, std::span<const Candidate> sorted,
                                     std::size_t k) {
  const Nearest nearest = nearest_of_sorted(sorted, k);
  std::vector<Neighbor> neighbors(std::min(nearest.neighbors.size(), k + limits::listed_ties));
  for (std::size_t place = 0; place < neighbors.size(); ++place) {
    Specimen specimen = space.collection->specimen(sorted[place].index);
    neighbors[place] = {.id = std::move(specimen.id),
                        .distance = sorted[place].distance,
                        .share = nearest.share(place)};
    if (!specimen.label.empty()) neighbors[place].label = std::move(specimen.label);
  }
  return neighbors;
}

Neighborhood answer(const Collection& collection, const Neighbors& request, unsigned threads) {
  const Space space(collection, request.metric, threads);
  const Question question(request);
  const auto queries = question.queries(space, anyone);

  std::vector<UnknownNeighbors> found(queries.size());
  search(space, each_of(queries), request.k, anyone,
         [&](const Query& query, std::span<const Candidate> sorted, unsigned) {
           found[&query - queries.data()] = {query.id, list_neighbors(space, sorted, request.k)};
         });

  Neighborhood result{.metric = space.geometry.metric()};
  if (request.layout) result.layout = lay_out(space, question, queries, anyone);
  if (request.unknowns.empty()) {
    result.neighbors = std::move(found.front().neighbors);
  } else {
    result.unknowns = std::move(found);
  }
  return result;
}

}  // namespace forage::knn
