forage_test(engine_test database_test.cpp evaluate_test.cpp model_test.cpp neighborhood_test.cpp
            recommend_test.cpp validation_test.cpp walk_test.cpp)
add_subdirectory(files)
add_subdirectory(json)
add_subdirectory(knn)
