#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "tests/bench/large_graph.hpp"

namespace rocksdb {
class DB;
}

namespace forage::bench {

/// The baseline for writes: RocksDB with default options, holding a graph as a key for each
/// direction of each edge. It writes blindly, with no ids to look up and no degrees to keep.
class BareRocksDb {
 public:
  struct Pair {
    std::uint32_t user;
    std::uint32_t item;
  };

  BareRocksDb(const std::filesystem::path& directory, const LargeGraph& graph);
  ~BareRocksDb();

  /// One synced batch.
  void write(std::span<const Pair> edges);

 private:
  std::unique_ptr<rocksdb::DB> db_;
};

}  // namespace forage::bench
