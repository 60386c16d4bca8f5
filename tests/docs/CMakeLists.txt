foreach(page IN ITEMS docs/commands.md docs/files.md docs/recipes.md)
  add_test(NAME Examples.${page} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run-examples
                                         ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${PROJECT_SOURCE_DIR}/${page})
endforeach()
