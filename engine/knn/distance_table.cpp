#include <algorithm>

#include "engine/knn/operations.hpp"
#include "engine/knn/queries.hpp"
#include "engine/parallel.hpp"
#include "forage/limits.hpp"

namespace forage::knn {

DistanceTable answer(const Collection& collection, const Distances& request, unsigned threads) {
  const Space space(collection, request.metric, threads);
  DistanceTable table{.metric = space.geometry.metric()};

  std::vector<Query> queries;
  if (request.id) {
    queries.push_back(stored_query(space, *request.id));
  } else {
    auto next = static_cast<Slot>(std::min<std::uint64_t>(request.cursor, collection.slots()));
    const std::size_t longest = std::max({collection.slots(), collection.form().count, 1U});
    queries = stored_queries(space, next, std::max(limits::results / longest, 1UZ), anyone);
    if (next < collection.slots()) table.next = next;
  }

  for (const Query& query : queries) table.rows.push_back({.id = query.id});
  for (std::size_t number = 0; number < collection.pages(); ++number) {
    const auto page = space.page(number);
    for (const Page::Row& row : page->rows()) table.ids.push_back(row.id);
    parallel_for(queries.size(), threads, [&](std::size_t query, unsigned) {
      std::vector<double> distances = std::move(table.rows[query].distances);
      for (const Page::Row& row : page->rows()) {
        distances.push_back(space.geometry.distance(queries[query].point(), page->point(row)));
      }
      table.rows[query].distances = std::move(distances);
    });
  }
  return table;
}

}  // namespace forage::knn
