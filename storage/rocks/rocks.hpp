#pragma once

#include <rocksdb/db.h>

#include <atomic>
#include <filesystem>
#include <list>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <string>

#include "storage/format/keys.hpp"
#include "storage/rocks/key_values.hpp"

// For the files of this folder, which alone include RocksDB.
namespace forage::storage {

/// An open RocksDB, with its column families.
struct Rocks {
  std::filesystem::path directory;
  KeyValues::Settings settings;
  std::unique_ptr<rocksdb::DB> db;
  ByFamily<std::unique_ptr<rocksdb::ColumnFamilyHandle>> families;
  mutable std::mutex rewriting{};  ///< Ingestion and manual compaction must take turns.

  /// Whether an error has stopped writes since opening. RocksDB 7.8 takes writes again after a full
  /// disk, but its flushes no longer wait and an ingestion aborts the process, so it is reopened.
  std::atomic<bool> has_stopped = false;
  mutable std::shared_timed_mutex reopening{};

  /// What each live Snapshot reads from. Reopening replaces them.
  mutable std::list<const rocksdb::Snapshot*> snapshots{};
  mutable std::mutex snapshots_mutex{};

  void open(bool create);
  void close();

  /// Keeps `db` open while the lock lives. The one writer, which does the reopening, needs none.
  [[nodiscard]] std::shared_lock<std::shared_timed_mutex> use() const;

  /// Empties the memtables into files, after which the write-ahead log is deleted.
  [[nodiscard]] rocksdb::Status flush() const;

  /// Where a large commit builds its files. Whatever is there at opening is left from a crash.
  [[nodiscard]] std::filesystem::path staging() const { return directory / "staging"; }
};

/// Turns a failed status into a Failure.
void require(const rocksdb::Status& status);

/// The first key after all that start with `prefix`, which must have a byte other than 0xFF.
[[nodiscard]] std::string end_of(std::string_view prefix);

}  // namespace forage::storage
