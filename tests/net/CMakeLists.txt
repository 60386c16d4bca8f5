add_library(forage_test_peers peers.cpp)
target_link_libraries(forage_test_peers PUBLIC forage_test_support forage_wire)
target_compile_definitions(forage_test_peers PRIVATE FORAGE_PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_compile_options(forage_test_peers PRIVATE -O0)

forage_test(net_test http_test.cpp server_test.cpp wire_test.cpp
            LINK forage_client forage_json forage_samples forage_server forage_test_peers)
