// Prints the large graph as CSV. Usage: generate_graph [SCALE] > large.csv

#include <cstdio>
#include <cstdlib>
#include <format>
#include <iterator>
#include <string>

#include "tests/bench/large_graph.hpp"

int main(int argc, char** argv) try {
  const forage::bench::LargeGraph graph(argc > 1 ? std::strtod(argv[1], nullptr) : 1);
  std::string lines = "user,item,rating,timestamp\n";
  for (std::uint32_t user = 0; user < graph.size(); ++user, lines.clear()) {
    for (const auto& [item, rating, time] : graph.edges_of(user)) {
      std::format_to(std::back_inserter(lines), "{},{},{},{}\n", user, item, rating, time);
    }
    if (std::fputs(lines.c_str(), stdout) < 0) return EXIT_FAILURE;
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return EXIT_FAILURE;
}
