find_package(GTest REQUIRED)
include(GoogleTest)

add_library(forage_test_support support/fixtures.cpp)
target_link_libraries(forage_test_support PUBLIC forage_engine GTest::gmock)
set_source_files_properties(
  support/fixtures.cpp PROPERTIES COMPILE_DEFINITIONS FORAGE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_library(forage_samples support/samples.cpp)
target_link_libraries(forage_samples PUBLIC forage_engine)
target_compile_options(forage_samples PRIVATE -O0)

# forage_test(NAME source... [LINK library...])
function(forage_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" LINK)
  add_executable(${name} ${test_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE forage_test_support GTest::gmock_main ${test_LINK})
  # Tests spend their time in the library, and compile twice as fast unoptimised.
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST)
endfunction()

add_subdirectory(engine)
add_subdirectory(tools/plot)
add_subdirectory(fuzz)
add_subdirectory(net)
