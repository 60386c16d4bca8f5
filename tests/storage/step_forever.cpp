// A process to kill: it takes steps, and prints a byte for each that is acknowledged.
// Usage: step_forever DB FIRST_STEP

#include <unistd.h>

#include <cstdlib>

#include "forage/database.hpp"
#include "tests/storage/steps.hpp"

int main(int /*argc*/, char** argv) try {
  using namespace forage;
  auto database = Database::open(argv[1], {.memory_bytes = test::step_memory});
  std::uint64_t step = std::strtoull(argv[2], nullptr, 10);
  while (database && test::Step(step).take(*database) && ::write(STDOUT_FILENO, ".", 1) == 1)
    ++step;
  return EXIT_FAILURE;
} catch (const std::exception&) {
  return EXIT_FAILURE;
}
