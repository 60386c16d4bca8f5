#include "storage/rocks/key_values.hpp"

#include <rocksdb/utilities/backup_engine.h>

#include <chrono>
#include <ranges>

#include "storage/rocks/rocks.hpp"

namespace forage::storage {

KeyValues::KeyValues(const std::filesystem::path& directory, const Settings& settings, bool create)
    : rocks_(std::make_unique<Rocks>(directory, settings)) {
  rocks_->open(create);
  if (settings.writable) std::filesystem::remove_all(rocks_->staging());
}

KeyValues::~KeyValues() {
  // Spares the next opening a replay of the log, which still has everything if this fails.
  if (rocks_->settings.writable && rocks_->db) rocks_->flush().PermitUncheckedError();
  rocks_->close();
}

std::shared_ptr<const Snapshot> KeyValues::snapshot() const {
  return std::make_shared<const Snapshot>(*rocks_);
}

Commit KeyValues::begin() const { return Commit(*rocks_); }

void KeyValues::flush() {
  const auto in_use = rocks_->use();
  require(rocks_->flush());
}

bool KeyValues::has_stopped() const { return rocks_->has_stopped; }

void KeyValues::resume(const Snapshot& latest) {
  if (rocks_->db) {
    const rocksdb::Status status = rocks_->db->Resume();
    if (status.IsBusy())
      fail(Code::busy, "the database is waiting for room on the disk; try again");
    if (!status.ok() && !status.IsNoSpace()) {
      fail(Code::io,
           "writes stopped after an error; mend the disk and open the database again ({})",
           status.ToString());
    }
    require(status);
  }
  if (!has_stopped()) return;

  // Snapshots do not outlive closing, and only those of the present state can be taken again.
  std::unique_lock alone(rocks_->reopening, std::defer_lock);
  if ((rocks_->db && !latest.is_oldest()) || !alone.try_lock_for(std::chrono::seconds{1})) {
    fail(Code::busy, "writes resume when the reads under way have ended; try again");
  }
  rocks_->close();
  rocks_->open(/*create=*/false);
  rocks_->has_stopped = false;
}

void KeyValues::compact() {
  const auto in_use = rocks_->use();
  require(rocks_->flush());
  rocksdb::CompactRangeOptions everything;
  everything.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForceOptimized;
  everything.exclusive_manual_compaction = false;
  for (const auto& family : rocks_->families) {
    const std::scoped_lock turn(rocks_->rewriting);
    require(rocks_->db->CompactRange(everything, family.get(), nullptr, nullptr));
  }
}

void KeyValues::verify_checksums() const {
  const auto in_use = rocks_->use();
  // Of whole files: the checksums of blocks leave out the partitions of filters.
  require(rocks_->db->VerifyFileChecksums({}));
}

ByFamily<std::uint64_t> KeyValues::disk_bytes() const {
  const auto in_use = rocks_->use();
  ByFamily<std::uint64_t> sizes{};
  for (auto [bytes, family] : std::views::zip(sizes, rocks_->families)) {
    rocks_->db->GetIntProperty(family.get(), rocksdb::DB::Properties::kLiveSstFilesSize, &bytes);
  }
  return sizes;
}

BackupSize KeyValues::backup(const std::filesystem::path& directory) {
  // RocksDB checksums a file as it finds it, so damage from before would pass for a good copy.
  verify_checksums();

  const auto in_use = rocks_->use();
  rocksdb::BackupEngine* opened = nullptr;
  require(rocksdb::BackupEngine::Open(rocksdb::BackupEngineOptions(directory), rocks_->db->GetEnv(),
                                      &opened));
  const std::unique_ptr<rocksdb::BackupEngine> backups(opened);
  rocksdb::CreateBackupOptions options;
  options.flush_before_backup = rocks_->settings.writable;
  rocksdb::BackupID id = 0;
  require(backups->CreateNewBackup(options, rocks_->db.get(), &id));
  require(backups->VerifyBackup(id, /*verify_with_checksum=*/true));
  require(backups->PurgeOldBackups(1));

  rocksdb::BackupInfo info;
  require(backups->GetBackupInfo(id, &info));
  return {.files = info.number_files, .bytes = info.size};
}

void KeyValues::restore(const std::filesystem::path& backup,
                        const std::filesystem::path& directory) {
  rocksdb::BackupEngineReadOnly* opened = nullptr;
  require(rocksdb::BackupEngineReadOnly::Open(rocksdb::BackupEngineOptions(backup),
                                              rocksdb::Env::Default(), &opened));
  const std::unique_ptr<rocksdb::BackupEngineReadOnly> backups(opened);
  const rocksdb::Status status = backups->RestoreDBFromLatestBackup(directory, directory);
  if (status.IsCorruption() || status.IsNotFound()) {
    fail(Code::corrupt, "the backup is damaged or unfinished ({})", status.ToString());
  }
  require(status);
}

}  // namespace forage::storage
