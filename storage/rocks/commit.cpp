#include "storage/rocks/commit.hpp"

#include <rocksdb/sst_file_writer.h>
#include <rocksdb/write_batch.h>

#include <algorithm>
#include <map>
#include <optional>
#include <thread>
#include <vector>

#include "storage/rocks/rocks.hpp"

namespace forage::storage {
namespace {

/// What a key is set to; nothing erases it.
using Value = std::optional<std::string_view>;

/// Sorted files for every family, ingested in one atomic step.
class BulkLoad : public rocksdb::WriteBatch::Handler {
 public:
  explicit BulkLoad(const Rocks& rocks) : rocks_(rocks) {
    require(rocks_.db->GetEnv()->CreateDirIfMissing(rocks_.staging()));
  }
  BulkLoad(const BulkLoad&) = delete;
  BulkLoad& operator=(const BulkLoad&) = delete;
  ~BulkLoad() override {
    std::error_code ignored;  // The next opening tries again.
    std::filesystem::remove_all(rocks_.staging(), ignored);
  }

  void write(Family family, std::string_view key, Value value) {
    // A file's index and filter stay in memory until it is finished.
    constexpr std::uint64_t file_bytes = 32 << 20;
    auto& writer = writers_[family];
    if (writer && writer->FileSize() >= file_bytes) finish(writer);
    if (!writer) writer = start(family);
    require(value ? writer->Put(key, *value) : writer->Delete(key));
  }

  void ingest() {
    std::ranges::for_each(writers_, finish);
    std::vector<rocksdb::IngestExternalFileArg> loads;
    std::ranges::copy_if(loads_, std::back_inserter(loads),
                         [](const auto& load) { return !load.external_files.empty(); });
    // Ingestion bypasses the log. It must not outlive a power loss that earlier writes do not.
    require(rocks_.flush());
    const std::scoped_lock turn(rocks_.rewriting);
    if (rocks_.has_stopped) fail(Code::io, "the disk failed or filled up meanwhile; try again");
    // For a moment after a flush has returned, an ingestion may still see its memtable, and refuse.
    rocksdb::Status status = rocks_.db->IngestExternalFiles(loads);
    for (int tries = 0; status.IsTryAgain() && tries < 1000; ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds{10});
      status = rocks_.db->IngestExternalFiles(loads);
    }
    require(status);
  }

  // Replays what a commit held while it was small.
  rocksdb::Status PutCF(std::uint32_t family_id, const rocksdb::Slice& key,
                        const rocksdb::Slice& value) override {
    write(family_with(family_id), key.ToStringView(), value.ToStringView());
    return {};
  }
  rocksdb::Status DeleteCF(std::uint32_t family_id, const rocksdb::Slice& key) override {
    write(family_with(family_id), key.ToStringView(), std::nullopt);
    return {};
  }

 private:
  using Writer = std::unique_ptr<rocksdb::SstFileWriter>;

  [[nodiscard]] Family family_with(std::uint32_t id) const {
    const auto* found = std::ranges::find(rocks_.families, id, &rocksdb::ColumnFamilyHandle::GetID);
    return static_cast<Family>(found - rocks_.families.begin());
  }

  Writer start(Family family) {
    auto& load = loads_[family];
    load.column_family = rocks_.families[family].get();
    load.options.move_files = true;
    load.options.write_global_seqno = false;
    load.external_files.push_back(rocks_.staging() / (std::to_string(++files_) + ".sst"));

    const rocksdb::Options options = rocks_.db->GetOptions(load.column_family);
    auto writer = std::make_unique<rocksdb::SstFileWriter>(
        rocksdb::EnvOptions(), options, load.column_family, /*invalidate_page_cache=*/false);
    require(writer->Open(load.external_files.back()));
    return writer;
  }

  static void finish(Writer& writer) {
    if (writer) require(std::exchange(writer, nullptr)->Finish());
  }

  const Rocks& rocks_;
  ByFamily<Writer> writers_{};
  ByFamily<rocksdb::IngestExternalFileArg> loads_{};
  std::size_t files_ = 0;
};

}  // namespace

class Commit::Pending {
 public:
  explicit Pending(const Rocks& rocks) : rocks_(rocks) {}

  void write(Family family, std::string_view key, Value value) {
    if (family == Family::meta) {
      meta_.insert_or_assign(std::string(key), std::optional<std::string>(value));
      return;
    }
    if (!bulk_ && batch_.GetDataSize() > largest_record()) {
      require(std::exchange(batch_, rocksdb::WriteBatch()).Iterate(&bulk_.emplace(rocks_)));
    }
    append(family, key, value);
  }

  void erase_prefix(Family family, std::string_view prefix) {
    require(batch_.DeleteRange(rocks_.families[family].get(), prefix, end_of(prefix)));
  }

  [[nodiscard]] bool is_bulk() const { return bulk_.has_value(); }

  void land() {
    for (const auto& [key, value] : meta_) append(Family::meta, key, Value(value));
    if (bulk_) {
      bulk_->ingest();
    } else if (batch_.Count() > 0) {
      rocksdb::WriteOptions options;
      options.sync = rocks_.settings.sync;
      require(rocks_.db->Write(options, &batch_));
    }
  }

 private:
  [[nodiscard]] std::uint64_t largest_record() const {
    return std::min<std::uint64_t>(rocks_.settings.budget.transaction_bytes() / 4, 16 << 20);
  }

  void append(Family family, std::string_view key, Value value) {
    if (bulk_) {
      bulk_->write(family, key, value);
    } else {
      auto* handle = rocks_.families[family].get();
      require(value ? batch_.Put(handle, key, *value) : batch_.Delete(handle, key));
    }
  }

  const Rocks& rocks_;
  std::map<std::string, std::optional<std::string>> meta_;
  rocksdb::WriteBatch batch_;
  std::optional<BulkLoad> bulk_;
};

Commit::Commit(const Rocks& rocks) : pending_(std::make_unique<Pending>(rocks)) {}
Commit::~Commit() = default;

void Commit::put(Family family, std::string_view key, std::string_view value) {
  pending_->write(family, key, value);
}
void Commit::erase(Family family, std::string_view key) {
  pending_->write(family, key, std::nullopt);
}
void Commit::erase_prefix(Family family, std::string_view prefix) {
  pending_->erase_prefix(family, prefix);
}
bool Commit::is_bulk() const { return pending_->is_bulk(); }
void Commit::land() { pending_->land(); }

}  // namespace forage::storage
