find_package(RocksDB 7.8 CONFIG REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)

add_library(forage_storage failure.cpp)
target_sources(forage_storage PUBLIC FILE_SET HEADERS BASE_DIRS include FILES include/forage/error.hpp)
target_compile_features(forage_storage PUBLIC cxx_std_23)
target_link_libraries(
  forage_storage
  PUBLIC Boost::headers
  PRIVATE PkgConfig::sodium RocksDB::rocksdb-shared Threads::Threads)
