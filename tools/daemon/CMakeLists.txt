find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

add_executable(foraged main.cpp)
target_compile_definitions(foraged PRIVATE FORAGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(foraged PRIVATE forage_log forage_server CLI11::CLI11 spdlog::spdlog)
