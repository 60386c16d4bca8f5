#include "storage/rocks/rocks.hpp"

#include <rocksdb/listener.h>

#include <ranges>
#include <vector>

#include "storage/rocks/options.hpp"

namespace forage::storage {
namespace {

class StopListener : public rocksdb::EventListener {
 public:
  explicit StopListener(std::atomic<bool>& has_stopped) : has_stopped_(has_stopped) {}

  void OnBackgroundError(rocksdb::BackgroundErrorReason /*reason*/,
                         rocksdb::Status* error) override {
    if (error->severity() >= rocksdb::Status::kHardError) has_stopped_ = true;
  }

 private:
  std::atomic<bool>& has_stopped_;
};

}  // namespace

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

void Rocks::open(bool create) {
  auto [options, descriptors] = rocksdb_options(settings);
  options.create_if_missing = options.create_missing_column_families = create;
  options.listeners.push_back(std::make_shared<StopListener>(has_stopped));

  rocksdb::DB* opened = nullptr;
  std::vector<rocksdb::ColumnFamilyHandle*> handles;
  require(settings.writable
              ? rocksdb::DB::Open(options, directory, descriptors, &handles, &opened)
              : rocksdb::DB::OpenForReadOnly(options, directory, descriptors, &handles, &opened));
  db.reset(opened);
  for (auto [family, handle] : std::views::zip(families, handles)) family.reset(handle);
  for (auto& snapshot : snapshots) snapshot = db->GetSnapshot();
}

void Rocks::close() {
  if (!db) return;
  for (auto& snapshot : snapshots) db->ReleaseSnapshot(std::exchange(snapshot, nullptr));
  for (auto& family : families) family.reset();
  db.reset();
}

std::shared_lock<std::shared_timed_mutex> Rocks::use() const {
  std::shared_lock lock(reopening);
  if (!db) fail(Code::io, "the database closed after a disk error; the next write reopens it");
  return lock;
}

}  // namespace forage::storage
