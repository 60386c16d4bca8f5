forage_test(knn_test collections_test.cpp distances_test.cpp published_values_test.cpp voting_test.cpp
            LINK forage_json PkgConfig::highway)
