forage_test(plot_test plots_test.cpp LINK forage_plot)
