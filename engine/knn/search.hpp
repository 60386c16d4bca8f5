#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/knn/collection.hpp"
#include "engine/knn/nearest.hpp"

namespace forage::knn {

/// A specimen to search around. A stored one is never its own neighbour.
struct Query {
  std::string id{};
  Slot slot = unstored;
  std::vector<double> values{};  ///< Prepared.

  [[nodiscard]] Point point() const { return {.slot = slot, .values = values}; }
};

/// Whether a stored specimen takes part.
using Admit = std::function<bool(const Page::Row& row)>;

inline bool anyone(const Page::Row&) { return true; }
inline bool labelled(const Page::Row& row) { return !row.label.empty(); }

/// Told a query's neighbours in order, with slots as their indices. `worker` is as for
/// parallel_for.
using Found =
    std::function<void(const Query& query, std::span<const Candidate> sorted, unsigned worker)>;

/// Finds each query's k nearest specimens and all that tie with the kth, exactly as measuring every
/// pair would, and calls `found` once for each query, from several threads.
void search(const Space& space, std::span<const Query* const> queries, std::size_t k,
            const Admit& admit, const Found& found);

/// The queries' addresses, as search() takes them.
[[nodiscard]] std::vector<const Query*> each_of(std::span<const Query> queries);

}  // namespace forage::knn
