#pragma once

#include <rocksdb/db.h>

#include <filesystem>
#include <memory>
#include <mutex>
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
