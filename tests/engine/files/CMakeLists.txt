forage_test(files_test graph_files_test.cpp)
