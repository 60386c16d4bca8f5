find_package(ZLIB REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
find_library(csv_library csv REQUIRED)

target_sources(
  forage_engine
  PRIVATE decoders.cpp
          delimited_table.cpp
          graph_lists.cpp
          graph_table.cpp
          header.cpp
          input.cpp
          jsonl_table.cpp
          lines.cpp
          number_cells.cpp
          records.cpp
          roles.cpp
          row_file.cpp
          separator.cpp
          specimen_checks.cpp
          specimen_columns.cpp
          specimen_table.cpp
          table.cpp
          time_cells.cpp
          tps.cpp)
target_link_libraries(forage_engine PRIVATE ${csv_library} PkgConfig::zstd ZLIB::ZLIB)
