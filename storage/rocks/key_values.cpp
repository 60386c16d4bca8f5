#include "storage/rocks/key_values.hpp"

#include <rocksdb/utilities/backup_engine.h>

#include <algorithm>
#include <ranges>
#include <vector>

#include "storage/rocks/options.hpp"
#include "storage/rocks/rocks.hpp"

namespace forage::storage {

void require(const rocksdb::Status& status) {
  if (status.ok()) return;
  if (status.IsCorruption()) {
    fail(Code::corrupt, "the stored data is damaged; restore a backup ({})", status.ToString());
  }
  if (status.IsNoSpace()) fail(Code::io, "the disk is full; make room ({})", status.ToString());
  fail(Code::io, "{}", status.ToString());
}

std::string end_of(std::string_view prefix) {
  std::string end(prefix.substr(0, prefix.find_last_not_of('\xff') + 1));
  end.back() = static_cast<char>(end.back() + 1);
  return end;
}

rocksdb::Status Rocks::flush() const {
  const auto handles = families | std::views::transform([](auto& family) { return family.get(); });
  rocksdb::FlushOptions at_once;
  at_once.allow_write_stall = true;
  return db->Flush(at_once, std::vector(std::from_range, handles));
}

KeyValues::KeyValues(const std::filesystem::path& directory, const Settings& settings, bool create)
    : rocks_(std::make_unique<Rocks>(directory, settings)) {
  auto [options, families] = rocksdb_options(settings);
  options.create_if_missing = options.create_missing_column_families = create;

  rocksdb::DB* db = nullptr;
  std::vector<rocksdb::ColumnFamilyHandle*> handles;
  require(settings.writable
              ? rocksdb::DB::Open(options, directory, families, &handles, &db)
              : rocksdb::DB::OpenForReadOnly(options, directory, families, &handles, &db));
  rocks_->db.reset(db);
  for (auto [family, handle] : std::views::zip(rocks_->families, handles)) family.reset(handle);
  if (settings.writable) std::filesystem::remove_all(rocks_->staging());
}

KeyValues::~KeyValues() {
  // Spares the next opening a replay of the log, which still has everything if this fails.
  if (rocks_->settings.writable) rocks_->flush().PermitUncheckedError();
}

std::shared_ptr<const Snapshot> KeyValues::snapshot() const {
  return std::make_shared<const Snapshot>(*rocks_);
}

Commit KeyValues::begin() const { return Commit(*rocks_); }

void KeyValues::flush() { require(rocks_->flush()); }

void KeyValues::resume() {
  const rocksdb::Status status = rocks_->db->Resume();
  if (status.IsBusy()) fail(Code::busy, "the database is waiting for room on the disk; try again");
  if (status.ok() || status.IsNoSpace()) return require(status);
  fail(Code::io, "writes stopped after an error; mend the disk and open the database again ({})",
       status.ToString());
}

void KeyValues::compact() {
  flush();
  rocksdb::CompactRangeOptions everything;
  everything.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForceOptimized;
  everything.exclusive_manual_compaction = false;
  for (const auto& family : rocks_->families) {
    const std::scoped_lock turn(rocks_->rewriting);
    require(rocks_->db->CompactRange(everything, family.get(), nullptr, nullptr));
  }
}

void KeyValues::verify_checksums() const { require(rocks_->db->VerifyChecksum()); }

ByFamily<std::uint64_t> KeyValues::disk_bytes() const {
  ByFamily<std::uint64_t> sizes{};
  for (auto [bytes, family] : std::views::zip(sizes, rocks_->families)) {
    rocks_->db->GetIntProperty(family.get(), rocksdb::DB::Properties::kLiveSstFilesSize, &bytes);
  }
  return sizes;
}

BackupSize KeyValues::backup(const std::filesystem::path& directory) {
  // RocksDB checksums a file as it finds it, so damage from before would pass for a good copy.
  verify_checksums();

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
