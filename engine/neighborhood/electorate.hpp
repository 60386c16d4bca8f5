#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "engine/recommend/picks.hpp"
#include "engine/recommend/query.hpp"
#include "engine/recommend/scratch.hpp"

namespace forage {

/// Visits `(index, row)` for the whole row of each of `nodes`, letting go of the view as it goes.
template <class From, class To>
void for_each_row(GraphView& graph, storage::Link<From, To> link, storage::Many<const From> nodes,
                  auto visit) {
  constexpr std::size_t rows_at_once = 512;
  std::vector<Row<To>> rows;
  for (std::size_t first = 0; first < nodes.size(); first += rows_at_once) {
    graph.let_go();
    graph.whole_rows(link, nodes.subspan(first, std::min(rows_at_once, nodes.size() - first)),
                     rows);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      constexpr std::size_t ahead = 4;
      if (i + ahead < rows.size()) rows[i + ahead].prefetch();
      visit(first + i, rows[i]);
    }
  }
}

/// The neighbours who vote for their items, whichever method chose them, and the seeds that did.
struct Electorate {
  std::vector<UserId> voters;
  std::vector<float> votes;
  std::vector<ItemId> seeds;  ///< Ascending.
  std::vector<float> pulls;   ///< What each seed gave to each of its users.

  /// How many voters have each item; null if the query does not ask.
  [[nodiscard]] const Tally<ItemId>* support(GraphView& graph, const Query& query,
                                             Scratch& scratch) const;

  /// Shares each voter's vote for one of `items` among the seeds that the voter has.
  [[nodiscard]] std::vector<Reasons> explain(GraphView& graph, std::span<const Pick<ItemId>> items,
                                             Scratch& scratch) const;
};

}  // namespace forage
