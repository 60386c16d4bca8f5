#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

#include "storage/graph_view.hpp"
#include "storage/write/draft.hpp"
#include "storage/write/numbering.hpp"
#include "storage/write/sorter.hpp"

namespace forage::storage {

/// Told the share of the work that is done.
using ShareDone = std::function<void(double share)>;

/// Applies a draft to a stored graph. A single write and a bulk import take this same path: number
/// the nodes, sort the edits, merge them into the rows, and then the same for the other direction.
class GraphWriter {
 public:
  struct Workplace {
    GraphView& stored;
    const Snapshot& snapshot;  ///< What `stored` reflects.
    const std::filesystem::path& scratch_directory;
    std::uint64_t memory_bytes;
    Commit& commit;
    GraphState& state;
    GraphChanges& changes;
  };

  GraphWriter(const Workplace& workplace, Draft& draft, ShareDone progress);

  void write(Overlap overlap);

 private:
  [[nodiscard]] Sorter<Edit> sorter() const;
  void push_removals(Relation forward, Sorter<Edit>& edits);
  void push_removals_of(Relation relation, NodeId node, Sorter<Edit>& edits);
  void push_expired(Seconds before, Sorter<Edit>& edits) const;
  void push_drafted(Relation forward, Sorter<Edit>& edits);
  void merge(Relation relation, Overlap overlap, Sorter<Edit>& edits, Sorter<Edit>* reversed);
  void write_columns();
  void step();

  Workplace at_;
  Draft& draft_;
  ByKind<Numbering> numbers_;
  ShareDone progress_;
  std::uint64_t steps_ = 0;
  std::uint64_t expected_steps_ = 0;
};

}  // namespace forage::storage
