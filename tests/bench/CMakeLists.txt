find_package(benchmark REQUIRED)

add_library(forage_large_graph large_graph.cpp)
target_link_libraries(forage_large_graph PUBLIC forage_engine)

add_executable(generate_graph generate_graph.cpp)
target_link_libraries(generate_graph PRIVATE forage_large_graph)

add_executable(forage_bench bare_rocksdb.cpp plain_walk.cpp query_bench.cpp workload.cpp write_bench.cpp)
target_link_libraries(forage_bench PRIVATE benchmark::benchmark_main forage_large_graph forage_test_support
                                           RocksDB::rocksdb-shared)
set_target_properties(generate_graph forage_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                             ${PROJECT_BINARY_DIR}/tests)
