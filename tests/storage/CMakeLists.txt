add_executable(step_forever step_forever.cpp)
target_link_libraries(step_forever PRIVATE forage_test_support)
target_compile_options(step_forever PRIVATE -O0)
set_target_properties(step_forever PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

forage_test(storage_test durability_test.cpp faulty_disk.cpp format_test.cpp
            LINK forage_test_shell RocksDB::rocksdb-shared)
target_compile_definitions(storage_test PRIVATE STEP_FOREVER="$<TARGET_FILE:step_forever>")
add_dependencies(storage_test step_forever)
