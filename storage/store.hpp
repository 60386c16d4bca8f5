#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/cache/row_cache.hpp"
#include "storage/directory.hpp"
#include "storage/graph_view.hpp"
#include "storage/rocks/key_values.hpp"

namespace forage::storage {

/// An open database: read it through a GraphView or a Snapshot, and change it with a Transaction.
/// Safe to share between threads; it must outlive all three.
class Store {
 public:
  Store(const std::filesystem::path& directory, const Directory::Claim& claim,
        const KeyValues::Settings& settings);

  static void restore(const std::filesystem::path& backup, const std::filesystem::path& directory);

  /// A graph that was never written is empty, and its state does not exist().
  [[nodiscard]] Graph graph(std::string_view name) const;
  [[nodiscard]] GraphView view(Graph graph) { return {cache_, std::move(graph)}; }
  [[nodiscard]] std::vector<std::string> graph_names() const;

  /// As of the last transaction.
  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot() const { return cache_.snapshot(); }
  [[nodiscard]] std::optional<std::uint64_t> sequence(std::string_view source) const;

  [[nodiscard]] const std::filesystem::path& directory() const { return directory_.path(); }
  [[nodiscard]] const Budget& budget() const { return settings_.budget; }
  [[nodiscard]] const Fingerprinter& fingerprinter() const { return fingerprinter_; }
  [[nodiscard]] const KeyValues& key_values() const { return key_values_; }
  [[nodiscard]] RowCache::Usage cache_usage() const { return cache_.usage(); }

  /// Fails if the database is open only for reading.
  void require_writable() const;

  /// Afterwards no file holds anything that was removed before the call.
  void compact();
  BackupSize backup(const std::filesystem::path& directory);

 private:
  friend class Transaction;

  [[nodiscard]] Graph open_graph(const GraphState& state) const;
  [[nodiscard]] std::map<std::string, Graph, std::less<>> open_graphs(
      const Snapshot& snapshot) const;

  // For the holder of the write lock.
  [[nodiscard]] std::unique_lock<std::mutex> lock_for_writing();
  /// Shows queries what has landed. Without `changes` the graph's cache starts afresh.
  void publish(const std::string& name, const std::optional<GraphState>& state,
               GraphChanges* changes);
  void recover_from_failed_write();

  Directory directory_;
  KeyValues::Settings settings_;
  KeyValues key_values_;
  Fingerprinter fingerprinter_;

  mutable std::mutex graphs_mutex_;  ///< Held only to copy or swap pointers.
  std::map<std::string, Graph, std::less<>> graphs_;
  Graph no_graph_;
  RowCache cache_;  ///< Destroyed before the graphs, whose slots it empties.

  std::mutex write_mutex_;
  bool has_failed_write_ = false;
  std::mutex backup_mutex_;
};

}  // namespace forage::storage
