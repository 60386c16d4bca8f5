find_package(GTest REQUIRED)
include(GoogleTest)

add_library(forage_test_support support/fixtures.cpp support/graph_model.cpp
                                support/random_changes.cpp)
target_link_libraries(forage_test_support PUBLIC forage_engine GTest::gmock)
target_compile_definitions(forage_test_support PRIVATE FORAGE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_library(forage_samples support/samples.cpp)
target_link_libraries(forage_samples PUBLIC forage_engine)
target_compile_options(forage_samples PRIVATE -O0)

add_library(forage_test_shell support/shell.cpp)
target_link_libraries(forage_test_shell PUBLIC forage_test_support)
target_compile_definitions(forage_test_shell PRIVATE FORAGE_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
add_dependencies(forage_test_shell forage)

# forage_test(NAME source... [LINK library...])
function(forage_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" LINK)
  add_executable(${name} ${test_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE forage_test_support GTest::gmock_main ${test_LINK})
  # Tests compile twice as fast unoptimised. Nothing that ships or is timed may be: the linker
  # could pick its copies of inline functions for the whole program.
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST)
endfunction()

add_test(NAME Layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers)
add_subdirectory(storage)
add_subdirectory(engine)
add_subdirectory(docs)
add_subdirectory(tools/cli)
add_subdirectory(tools/plot)
add_subdirectory(fuzz)
add_subdirectory(net)
if(FORAGE_BENCHMARKS)
  add_subdirectory(bench)
endif()
