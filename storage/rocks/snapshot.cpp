#include "storage/rocks/snapshot.hpp"

#include <algorithm>
#include <future>
#include <vector>

#include "storage/rocks/rocks.hpp"

namespace forage::storage {
namespace {

rocksdb::ReadOptions reading(const rocksdb::Snapshot* snapshot) {
  rocksdb::ReadOptions options;
  options.snapshot = snapshot;
  return options;
}

void multi_get(rocksdb::DB& db, const rocksdb::ReadOptions& options,
               rocksdb::ColumnFamilyHandle& family, std::span<const Key> keys,
               const Snapshot::Found& found) {
  // A value pins its file block in the cache, so only so many are fetched at a time.
  const std::size_t stride = std::min<std::size_t>(keys.size(), 64);
  std::vector<rocksdb::Slice> slices(stride);
  std::vector<rocksdb::PinnableSlice> values(stride);
  std::vector<rocksdb::Status> statuses(stride);
  for (std::size_t first = 0; first < keys.size(); first += stride) {
    const std::size_t count = std::min(stride, keys.size() - first);
    for (std::size_t i = 0; i < count; ++i) slices[i] = std::string_view(keys[first + i]);
    db.MultiGet(options, &family, count, slices.data(), values.data(), statuses.data());
    for (std::size_t i = 0; i < count; ++i) {
      if (statuses[i].IsNotFound()) continue;
      require(statuses[i]);
      found(first + i, values[i].ToStringView());
      values[i].Reset();
    }
  }
}

}  // namespace

Snapshot::Snapshot(const Rocks& rocks) : rocks_(rocks) {
  const auto in_use = rocks_.use();
  const std::scoped_lock lock(rocks_.snapshots_mutex);
  snapshot_ = rocks_.snapshots.insert(rocks_.snapshots.end(), rocks_.db->GetSnapshot());
}

Snapshot::~Snapshot() {
  const std::shared_lock in_use(rocks_.reopening);
  if (rocks_.db) rocks_.db->ReleaseSnapshot(*snapshot_);
  const std::scoped_lock lock(rocks_.snapshots_mutex);
  rocks_.snapshots.erase(snapshot_);
}

std::optional<std::string> Snapshot::get(Family family, std::string_view key) const {
  const auto in_use = rocks_.use();
  std::string value;
  const auto status =
      rocks_.db->Get(reading(*snapshot_), rocks_.families[family].get(), key, &value);
  if (status.IsNotFound()) return std::nullopt;
  require(status);
  return value;
}

void Snapshot::get_each(Family family, std::span<const Key> keys, const Found& found) const {
  const auto in_use = rocks_.use();
  const auto read = [&](std::span<const Key> some, const Found& take) {
    multi_get(*rocks_.db, reading(*snapshot_), *rocks_.families[family], some, take);
  };
  // A cold key takes microseconds even without the disk, so from here on a thread pays for itself.
  constexpr std::size_t worth_a_thread = 256;
  if (keys.size() < worth_a_thread) {
    read(keys, found);
    return;
  }

  // The helper only copies, so it takes the larger share.
  const std::size_t own = keys.size() * 2 / 5;
  auto rest = std::async(std::launch::async, [&] {
    std::vector<std::pair<std::size_t, std::string>> values;
    read(keys.subspan(own), [&](std::size_t index, std::string_view value) {
      values.emplace_back(own + index, value);
    });
    return values;
  });
  read(keys.first(own), found);
  for (const auto& [index, value] : rest.get()) found(index, value);
}

void Snapshot::scan(Family family, std::string_view prefix,
                    const std::function<void(std::string_view, std::string_view)>& visit) const {
  scan_from(family, prefix, prefix, [&](std::string_view key, std::string_view value) {
    visit(key, value);
    return true;
  });
}

void Snapshot::scan_from(
    Family family, std::string_view prefix, std::string_view from,
    const std::function<bool(std::string_view, std::string_view)>& visit) const {
  const auto in_use = rocks_.use();
  const std::string end = end_of(prefix);
  const rocksdb::Slice bound(end);
  auto options = reading(*snapshot_);
  options.iterate_upper_bound = &bound;
  const std::unique_ptr<rocksdb::Iterator> at(
      rocks_.db->NewIterator(options, rocks_.families[family].get()));
  at->Seek(from);
  while (at->Valid() && visit(at->key().ToStringView(), at->value().ToStringView())) at->Next();
  require(at->status());
}

bool Snapshot::is_oldest() const {
  const auto in_use = rocks_.use();
  std::uint64_t oldest = 0;
  rocks_.db->GetIntProperty(rocksdb::DB::Properties::kOldestSnapshotSequence, &oldest);
  return oldest >= (*snapshot_)->GetSequenceNumber();
}

}  // namespace forage::storage
