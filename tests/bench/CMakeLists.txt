find_package(benchmark REQUIRED)

add_library(forage_large_graph large_graph.cpp)
target_link_libraries(forage_large_graph PUBLIC forage_engine)

add_executable(generate_graph generate_graph.cpp)
target_link_libraries(generate_graph PRIVATE forage_large_graph)

add_executable(forage_bench bare_rocksdb.cpp daemon_bench.cpp interface_bench.cpp knn_bench.cpp
                            plain_walk.cpp query_bench.cpp workload.cpp write_bench.cpp)
target_link_libraries(
  forage_bench PRIVATE benchmark::benchmark_main forage_client forage_json forage_large_graph
                       forage_test_peers RocksDB::rocksdb-shared)
add_dependencies(forage_bench forage foraged)
if(nats_FOUND AND NATS_SERVER)
  target_sources(forage_bench PRIVATE replica_bench.cpp)
endif()
set_target_properties(generate_graph forage_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                             ${PROJECT_BINARY_DIR}/tests)
