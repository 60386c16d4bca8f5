#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "storage/store.hpp"
#include "storage/write/draft.hpp"

namespace forage::storage {

/// The one writer. It holds the write lock while it lives; queries go on meanwhile, and see nothing
/// of it before commit(). Without a commit it changes nothing. It may change one graph.
class Transaction {
 public:
  explicit Transaction(Store& store);

  /// What is stored, without this transaction's changes.
  [[nodiscard]] const Snapshot& snapshot() const { return *snapshot_; }

  /// For data that is no graph's.
  [[nodiscard]] Commit& keys() { return commit_; }

  /// The graph's record as it will be stored; the graph is made if it is missing.
  GraphState& graph(std::string_view name);

  /// At most once. It uses the draft up.
  void apply(std::string_view name, Draft& draft, Overlap overlap,
             const std::function<void(double share)>& progress = {});

  /// In place of any other change.
  void drop_graph(std::string_view name);

  /// Records content as imported into the graph, and says whether it had been before.
  bool note_import(std::string_view name, std::uint64_t digest);

  void set_sequence(std::string_view source, std::uint64_t sequence);

  /// When it returns, every later query sees the changes. If it fails they may have landed all the
  /// same, and queries see whatever RocksDB holds.
  void commit();

 private:
  Store& store_;
  std::unique_lock<std::mutex> lock_;
  std::shared_ptr<const Snapshot> snapshot_;
  Commit commit_;
  std::string name_;
  std::optional<GraphState> state_;  ///< One that does not exist() drops the graph.
  GraphChanges changes_;
};

}  // namespace forage::storage
