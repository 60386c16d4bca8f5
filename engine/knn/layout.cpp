#include "engine/knn/layout.hpp"

#include <algorithm>

#include "engine/knn/scaling.hpp"
#include "engine/knn/sum.hpp"
#include "engine/parallel.hpp"
#include "engine/validation.hpp"
#include "forage/limits.hpp"

namespace forage::knn {
namespace {

std::vector<Slot> surroundings(const Space& space, std::span<const Query> queries, std::size_t k,
                               const Admit& admit) {
  constexpr std::size_t legible = 500;
  const std::size_t depth = std::max(k, legible / queries.size());
  std::vector<std::vector<Slot>> around(queries.size());
  search(space, each_of(queries), depth, admit,
         [&](const Query& query, std::span<const Candidate> sorted, unsigned) {
           const std::size_t count = std::min(sorted.size(), depth + limits::listed_ties);
           for (const Candidate& candidate : sorted.first(count)) {
             around[&query - queries.data()].push_back(candidate.index);
           }
         });

  std::vector<Slot> slots;
  for (const auto& some : around) slots.append_range(some);
  std::ranges::sort(slots);
  slots.erase(std::ranges::unique(slots).begin(), slots.end());
  validate_at_most("the number of neighbours to plot", slots.size(), limits::plotted_specimens);
  return slots;
}

/// Moves the places to their principal coordinates. The stored specimens alone fix the plane, since
/// the distances between unknowns may not be known.
void scale(const Space& space, std::span<const Query> specimens, std::span<const Query> queries,
           Layout& layout) {
  const std::size_t count = specimens.size();
  const auto squares_from = [&](const Query& query) {
    std::vector<double> squares;
    for (const Query& other : specimens) {
      squares.push_back(square(space.geometry.distance(query.point(), other.point())));
    }
    return squares;
  };
  std::vector<double> table(count * count);
  parallel_for(count, space.threads, [&](std::size_t row, unsigned) {
    std::ranges::copy(squares_from(specimens[row]), &table[row * count]);
  });

  const Scaling scaling(std::move(table), count);
  layout.explained = scaling.explained();
  const auto move = [](Place& place, Scaling::Position to) {
    place.x = to[0];
    place.y = to[1];
  };
  for (std::size_t i = 0; i < count; ++i) move(layout.specimens[i], scaling.position(i));
  for (std::size_t i = 0; i < queries.size(); ++i) {
    move(layout.unknowns[i], scaling.project(squares_from(queries[i])));
  }
}

}  // namespace

Layout lay_out(const Space& space, const Question& question, std::span<const Query> queries,
               const Admit& admit) {
  const bool flat = space.geometry.form() == Form{.kind = Kind::vectors, .count = 2};
  const auto place_of = [&](const Specimen& specimen) {
    Place place{.id = specimen.id};
    if (!specimen.label.empty()) place.label = specimen.label;
    if (flat) {
      place.x = specimen.values[0];
      place.y = specimen.values[1];
    }
    return place;
  };

  Layout layout;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    layout.unknowns.push_back(
        place_of(queries[i].slot == unstored
                     ? Specimen{.id = queries[i].id, .values = question.unknowns()[i].vector}
                     : space.collection->specimen(queries[i].slot)));
  }
  std::vector<Query> specimens;
  for (const Slot slot : surroundings(space, queries, question.k, admit)) {
    const Specimen specimen = space.collection->specimen(slot);
    layout.specimens.push_back(place_of(specimen));
    space.geometry.prepare(specimen, specimens.emplace_back(Query{.slot = slot}).values);
  }
  if (!flat) scale(space, specimens, queries, layout);
  return layout;
}

}  // namespace forage::knn
