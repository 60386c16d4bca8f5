find_package(RocksDB 7.8 CONFIG REQUIRED GLOBAL)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)

add_library(
  forage_storage
  budget.cpp
  check.cpp
  directory.cpp
  failure.cpp
  graph_view.cpp
  item_sampler.cpp
  sampler.cpp
  store.cpp
  tag_set.cpp
  transaction.cpp
  cache/block.cpp
  cache/cached.cpp
  cache/graph_cache.cpp
  cache/row_cache.cpp
  cache/tower.cpp
  cache/zero_pages.cpp
  format/block.cpp
  format/column.cpp
  format/fingerprint.cpp
  format/graph_state.cpp
  rocks/commit.cpp
  rocks/key_values.cpp
  rocks/options.cpp
  rocks/rocks.cpp
  rocks/snapshot.cpp
  write/draft.cpp
  write/graph_writer.cpp
  write/numbering.cpp
  write/row_merge.cpp
  write/row_writer.cpp
  write/spool.cpp)
target_sources(forage_storage PUBLIC FILE_SET HEADERS BASE_DIRS include FILES include/forage/error.hpp)
target_compile_features(forage_storage PUBLIC cxx_std_23)
target_link_libraries(
  forage_storage
  PUBLIC Boost::headers
  PRIVATE PkgConfig::sodium RocksDB::rocksdb-shared Threads::Threads)
