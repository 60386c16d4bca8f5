#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "engine/collections/page_cache.hpp"
#include "engine/recommend/scratch.hpp"
#include "engine/writer.hpp"
#include "forage/database.hpp"
#include "storage/store.hpp"

namespace forage {

/// What stands behind a Database, and what every operation is handed.
class Engine {
 public:
  /// `environment` stands in for the file system.
  Engine(const std::filesystem::path& directory, Options settings,
         rocksdb::Env* environment = nullptr);

  /// The default graph always exists, if only as an empty one; any other must have been written.
  [[nodiscard]] storage::Graph graph(std::string_view name) const;
  [[nodiscard]] storage::GraphView view(std::string_view name) { return store.view(graph(name)); }

  void report(std::string_view stage, std::optional<double> share = {});

  const Options options;
  storage::Store store;
  Writer writer{*this};
  ScratchPool scratch;
  collections::PageCache pages{store.budget().page_cache_bytes()};

 private:
  std::mutex progress_mutex_;
};

}  // namespace forage
