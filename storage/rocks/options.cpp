#include "storage/rocks/options.hpp"

#include <rocksdb/cache.h>
#include <rocksdb/env.h>
#include <rocksdb/file_checksum.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/table.h>
#include <rocksdb/write_buffer_manager.h>
#include <sys/resource.h>

#include <algorithm>

namespace forage::storage {
namespace {

constexpr std::uint64_t mebibyte = 1 << 20;

/// Opening replays the log, so its size bounds the time to recover from a crash.
constexpr std::uint64_t log_bytes = 32 * mebibyte;

rocksdb::BlockBasedTableOptions table_options(std::shared_ptr<rocksdb::Cache> cache) {
  rocksdb::BlockBasedTableOptions table;
  table.block_cache = std::move(cache);
  table.checksum = rocksdb::kXXH3;  // Debian's build computes CRC32 in software.
  table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));
  table.index_block_restart_interval = 1;
  table.data_block_index_type = rocksdb::BlockBasedTableOptions::kDataBlockBinaryAndHash;
  table.block_restart_interval = 8;
  // Indexes and filters count against the budget, in pieces so that a small cache holds the hot
  // ones.
  table.cache_index_and_filter_blocks = true;
  table.index_type = rocksdb::BlockBasedTableOptions::kTwoLevelIndexSearch;
  table.partition_filters = true;
  return table;
}

/// RocksDB's own log aborts the process at the first line after one that a full disk refused. Every
/// error also comes back as a status, so nothing is lost without it.
class NoLog : public rocksdb::Logger {
 public:
  NoLog() : Logger(rocksdb::HEADER_LEVEL) {}
  using Logger::Logv;
  void Logv(const char* /*format*/, va_list /*arguments*/) override {}
};

/// Half of the process's descriptors; a daemon needs the rest for connections.
int open_file_limit() {
  rlimit descriptors{};
  ::getrlimit(RLIMIT_NOFILE, &descriptors);
  return static_cast<int>(std::min<rlim_t>(descriptors.rlim_cur / 2, 1 << 15));
}

}  // namespace

RocksOptions rocksdb_options(const KeyValues::Settings& settings) {
  const std::uint64_t bytes = std::max(settings.budget.rocksdb_bytes(), 8 * mebibyte);
  const std::uint64_t memtable_bytes = std::min(bytes / 2, 4 * log_bytes);
  const auto cache = rocksdb::NewLRUCache(bytes, /*num_shard_bits=*/4);

  RocksOptions options;
  rocksdb::DBOptions& database = options.database;
  if (settings.environment != nullptr) database.env = settings.environment;
  database.write_buffer_manager =
      std::make_shared<rocksdb::WriteBufferManager>(memtable_bytes, cache);
  database.max_total_wal_size = log_bytes;
  // The default would drop acknowledged writes that follow a damaged record, and say nothing.
  database.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  database.file_checksum_gen_factory = rocksdb::GetFileChecksumGenCrc32cFactory();
  database.max_open_files = open_file_limit();
  database.max_file_opening_threads = 1;
  database.skip_stats_update_on_db_open = true;
  database.allow_fallocate = false;
  database.allow_concurrent_memtable_write = false;
  database.info_log = std::make_shared<NoLog>();
  database.db_host_id.clear();  // Files get copied about, and need not name this machine.
  database.stats_dump_period_sec = database.stats_persist_period_sec = 0;

  rocksdb::ColumnFamilyOptions family;
  family.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table_options(cache)));
  family.write_buffer_size = std::min(memtable_bytes, log_bytes);
  family.arena_block_size = mebibyte / 8;
  family.max_write_buffer_number = 4;
  family.memtable_whole_key_filtering = true;
  family.memtable_prefix_bloom_size_ratio = 0.005;
  family.level_compaction_dynamic_level_bytes = true;
  family.target_file_size_base = 32 * mebibyte;
  for (const std::string_view name : family_names) {
    // Rows are already packed, and fingerprints do not compress.
    family.compression = name == "names" ? rocksdb::kLZ4Compression : rocksdb::kNoCompression;
    // Only an id is often sought in vain; for the rest, the last level's filter is wasted work.
    family.optimize_filters_for_hits = name != "ids";
    options.families.emplace_back(
        name == "meta" ? rocksdb::kDefaultColumnFamilyName : std::string(name), family);
  }
  return options;
}

}  // namespace forage::storage
