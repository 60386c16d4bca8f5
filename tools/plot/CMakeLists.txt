add_library(forage_plot accuracy_plot.cpp chart.cpp neighbor_plot.cpp svg.cpp)
target_link_libraries(forage_plot PUBLIC forage_engine)
