#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include "storage/budget.hpp"
#include "storage/rocks/commit.hpp"
#include "storage/rocks/snapshot.hpp"

namespace rocksdb {
class Env;
}

namespace forage::storage {

struct BackupSize {
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
};

/// RocksDB as Forage sets it up. It must outlive its snapshots and commits.
class KeyValues {
 public:
  struct Settings {
    Budget budget{};
    bool writable = true;
    bool sync = true;
    rocksdb::Env* environment = nullptr;  ///< In place of the real file system.
  };

  KeyValues(const std::filesystem::path& directory, const Settings& settings, bool create);
  ~KeyValues();

  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot() const;
  [[nodiscard]] Commit begin() const;

  /// Makes every commit so far durable, whatever the `sync` setting.
  void flush();

  /// Whether an error, perhaps in the background, has made resume() necessary.
  [[nodiscard]] bool has_stopped() const;

  /// Accepts writes again after a failed one, or fails with the reason why not. Not during a
  /// commit.
  void resume(const Snapshot& latest);

  /// Rewrites every file without the values that no snapshot can see.
  void compact();

  void verify_checksums() const;
  [[nodiscard]] ByFamily<std::uint64_t> disk_bytes() const;

  /// Copies and verifies what `directory` lacks, and then drops the backup that it held.
  BackupSize backup(const std::filesystem::path& directory);
  static void restore(const std::filesystem::path& backup, const std::filesystem::path& directory);

 private:
  std::unique_ptr<Rocks> rocks_;
};

}  // namespace forage::storage
