add_library(forage_test_peers peers.cpp)
target_link_libraries(forage_test_peers PUBLIC forage_test_support forage_wire)
target_compile_definitions(forage_test_peers PRIVATE FORAGE_PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

forage_test(net_test contract_test.cpp daemon_test.cpp http_test.cpp server_test.cpp wire_test.cpp
            LINK forage_client forage_json forage_samples forage_server forage_test_peers)
add_dependencies(net_test forage foraged)

find_program(NATS_SERVER nats-server PATHS /usr/sbin)
if(nats_FOUND AND NATS_SERVER)
  target_compile_definitions(forage_test_peers INTERFACE NATS_SERVER="${NATS_SERVER}")
  target_sources(net_test PRIVATE replica_test.cpp)
else()
  message(STATUS "Skipping the tests of replicas, which need libnats and nats-server")
endif()
