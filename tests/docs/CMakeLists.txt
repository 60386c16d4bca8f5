foreach(page IN ITEMS README.md docs/commands.md docs/daemon.md docs/files.md docs/operating.md
                      docs/prey.md docs/recipes.md docs/specimens.md)
  add_test(NAME Examples.${page} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run-examples
                                         ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${PROJECT_SOURCE_DIR}/${page})
endforeach()

add_executable(shop_example ${PROJECT_SOURCE_DIR}/examples/embed/shop.cpp)
target_link_libraries(shop_example PRIVATE Forage::engine)
target_compile_options(shop_example PRIVATE -O0)
# On its own, so that clang-tidy finds the examples' rules beside it.
set_target_properties(shop_example PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests
                                              UNITY_BUILD OFF)
add_test(NAME Examples.embedding COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/embedding $<TARGET_FILE:shop_example>)
