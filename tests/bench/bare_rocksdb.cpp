#include "tests/bench/bare_rocksdb.hpp"

#include <rocksdb/sst_file_writer.h>

#include <algorithm>

#include "storage/rocks/rocks.hpp"

namespace forage::bench {
namespace {

using storage::require;

constexpr std::string_view weight_and_time = "twelve bytes";

storage::Key key(std::uint8_t direction, std::uint32_t from, std::uint32_t to) {
  return storage::Key(direction, from, to);
}

}  // namespace

BareRocksDb::BareRocksDb(const std::filesystem::path& directory, const LargeGraph& graph) {
  rocksdb::Options options;
  options.create_if_missing = true;
  rocksdb::DB* db = nullptr;
  require(rocksdb::DB::Open(options, directory, &db));
  db_.reset(db);

  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
  for (std::uint32_t user = 0; user < graph.size(); ++user) {
    for (const auto& edge : graph.edges_of(user)) edges.emplace_back(user, edge.item);
  }
  constexpr std::size_t edges_per_file = 2'000'000;
  const std::string file = directory / "load.sst";
  for (const std::uint8_t direction : {0, 1}) {
    std::ranges::sort(edges);
    for (std::size_t first = 0; first < edges.size(); first += edges_per_file) {
      rocksdb::SstFileWriter writer({}, options);
      require(writer.Open(file));
      for (std::size_t i = first; i < std::min(first + edges_per_file, edges.size()); ++i) {
        auto& [from, to] = edges[i];
        require(writer.Put(std::string_view(key(direction, from, to)), weight_and_time));
        std::swap(from, to);
      }
      require(writer.Finish());
      require(db_->IngestExternalFile({file}, {}));
    }
  }
}

BareRocksDb::~BareRocksDb() = default;

void BareRocksDb::write(std::span<const Pair> edges) {
  rocksdb::WriteBatch batch;
  for (const auto& [user, item] : edges) {
    require(batch.Put(std::string_view(key(0, user, item)), weight_and_time));
    require(batch.Put(std::string_view(key(1, item, user)), weight_and_time));
  }
  rocksdb::WriteOptions synced;
  synced.sync = true;
  require(db_->Write(synced, &batch));
}

}  // namespace forage::bench
