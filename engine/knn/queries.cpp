#include "engine/knn/queries.hpp"

#include "storage/failure.hpp"

namespace forage::knn {
namespace {

/// A column of a table of distances.
struct Reference {
  Slot slot;
  bool needed;
};
using References = std::map<std::string, Reference>;

References references_in(const Space& space, const Admit& admit) {
  References references;
  for (std::size_t number = 0; number < space.collection->pages(); ++number) {
    const auto page = space.page(number);
    for (const auto& row : page->rows()) references[row.id] = {row.slot, admit(row)};
  }
  return references;
}

std::vector<double> by_slot(const std::map<std::string, double>& distances,
                            const References& references, Slot slots) {
  std::vector<double> row(slots);
  for (const auto& [id, distance] : distances) {
    const auto reference = references.find(id);
    if (reference == references.end()) {
      fail(Code::invalid, "there is a distance to {}, which is not in the collection", quote(id));
    }
    row[reference->second.slot] = distance;
  }
  if (distances.size() == references.size()) return row;
  for (const auto& [id, reference] : references) {
    if (reference.needed && !distances.contains(id)) {
      fail(Code::invalid, "the distance to {} is missing", quote(id));
    }
  }
  return row;
}

Query query_for(const Space& space, const Unknown& unknown, const Admit& admit,
                References& references) {
  const Measurement measurement(unknown);
  const auto form = measurement.form();
  if (!form) return stored_query(space, unknown.id);
  if (form != space.geometry.form()) {
    fail(Code::invalid, "the specimen has {}, but each in the collection has {}", describe(*form),
         describe(space.geometry.form()));
  }

  Query query{.id = unknown.id};
  if (form->kind == Kind::distances) {
    if (references.empty()) references = references_in(space, admit);
    query.values = by_slot(unknown.distances, references, space.collection->slots());
  } else {
    space.geometry.prepare({.values = measurement.values()}, query.values);
  }
  return query;
}

}  // namespace

Query stored_query(const Space& space, std::string_view id) {
  const auto slot = space.collection->find(id);
  if (!slot) fail(Code::not_found, "there is no specimen {} in the collection", quote(id));
  Query query{.id = std::string(id), .slot = *slot};
  space.geometry.prepare(space.collection->specimen(*slot), query.values);
  return query;
}

std::vector<Query> stored_queries(const Space& space, Slot& next, std::size_t count,
                                  const Admit& admit) {
  std::vector<Query> queries;
  const std::size_t first = next / Page::slots(space.geometry.form());
  for (std::size_t number = first; number < space.collection->pages(); ++number) {
    const auto page = space.page(number);
    for (const Page::Row& row : page->rows()) {
      if (row.slot < next || !admit(row)) continue;
      if (queries.size() == count) {
        next = row.slot;
        return queries;
      }
      const auto values = page->point(row).values;
      queries.push_back({.id = row.id, .slot = row.slot, .values{values.begin(), values.end()}});
    }
  }
  next = space.collection->slots();
  return queries;
}

std::vector<Query> queries_for(const Space& space, std::span<const Unknown> unknowns,
                               const Admit& admit) {
  References references;
  std::vector<Query> queries;
  for (const Unknown& unknown : unknowns) {
    auto query = attempt([&] { return query_for(space, unknown, admit, references); });
    if (!query && unknowns.size() > 1) {
      const auto name = unknown.id.empty() ? std::to_string(queries.size() + 1) : quote(unknown.id);
      fail(query.error().code, "unknown {}: {}", name, query.error().message);
    }
    queries.push_back(value_or_fail(std::move(query)));
  }
  return queries;
}

}  // namespace forage::knn
