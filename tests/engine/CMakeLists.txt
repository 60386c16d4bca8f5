forage_test(engine_test validation_test.cpp)
add_subdirectory(files)
add_subdirectory(json)
add_subdirectory(knn)
