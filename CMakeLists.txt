cmake_minimum_required(VERSION 4.4)
project(
  Forage
  VERSION 0.1.0
  DESCRIPTION "An embedded recommendation database"
  LANGUAGES C CXX)

if(FORAGE_LIBFUZZER) # Set by tools/fuzz, which needs Clang.
  add_compile_options(-fsanitize=fuzzer-no-link)
elseif(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Forage needs GCC 16 or later; set CXX to it.")
endif()

option(FORAGE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FORAGE_BENCHMARKS "Build the benchmarks" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Heavy headers are then read once for a dozen sources. It is set here and not in the presets, so
# that FetchContent builds what the tests do.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Default member initialisers exist so that a request can name only the fields it needs.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
# A unity build includes source files, and GCC then takes their private types for a header's.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
include_directories(${PROJECT_SOURCE_DIR})

find_package(Boost 1.81 CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(storage)
add_subdirectory(engine)
add_subdirectory(net)
add_subdirectory(client)
add_subdirectory(tools/cli)
add_subdirectory(tools/daemon)
add_subdirectory(tools/plot)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(packaging)
endif()
if(FORAGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
