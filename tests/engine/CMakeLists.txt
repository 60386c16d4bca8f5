forage_test(engine_test validation_test.cpp)
add_subdirectory(json)
