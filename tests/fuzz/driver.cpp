// Runs a fuzz target: under libFuzzer if tools/fuzz built it, and otherwise briefly, on blind
// mutations of its seeds that are the same every time.

#include <cstdint>
#include <fstream>
#include <iostream>
#include <random>

#include "tests/fuzz/target.hpp"

#ifdef FORAGE_LIBFUZZER

/// Puts the seeds in the corpus, whose directory is the last argument.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const std::string corpus = (*argv)[*argc - 1];
  for (int number = 0; const std::string& seed : forage::fuzz::seeds()) {
    std::ofstream(corpus + "/seed-" + std::to_string(number++), std::ios::binary) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  forage::fuzz::try_input({data, size});
  return 0;
}

#else

namespace {

void mutate(std::string& input, const std::string& donor, std::mt19937_64& random) {
  const std::size_t at = random() % (input.size() + 1);
  const std::size_t length = 1 + random() % 8;
  switch (random() % 4) {
    case 0:
      input.erase(at, length);
      break;
    case 1:
      input.insert(at, donor, random() % (donor.size() + 1), length);
      break;
    case 2:
      input.replace(at, length, donor, random() % (donor.size() + 1), length);
      break;
    default:
      input.replace(at, 1, 1, static_cast<char>(random()));
  }
}

}  // namespace

int main() try {
  const std::vector<std::string> seeds = forage::fuzz::seeds();
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must replay
  for (std::size_t run = 0; run < 10'000; ++run) {
    std::string input = seeds[run % seeds.size()];
    for (auto count = random() % 4; count > 0; --count) {
      mutate(input, seeds[random() % seeds.size()], random);
    }
    forage::fuzz::try_input(input);
  }
} catch (const std::exception& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}

#endif
