#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

namespace forage {

/// `threads`, with 0 standing for every core.
[[nodiscard]] inline unsigned thread_count(unsigned threads) {
  return threads > 0 ? threads : std::max(1U, std::thread::hardware_concurrency());
}

/// Calls `work(index, worker)` for each index below `count`, on the caller's thread and up to
/// `threads - 1` others. `worker` is below thread_count(threads), and no two calls run at once with
/// the same one, so it can pick scratch space. The first exception stops the loop and is rethrown.
inline void parallel_for(std::size_t count, unsigned threads,
                         const std::function<void(std::size_t index, unsigned worker)>& work) {
  std::atomic<std::size_t> next = 0;
  std::atomic_flag failed;
  std::exception_ptr failure;
  const auto run = [&](unsigned worker) {
    try {
      for (auto index = next++; index < count && !failed.test(); index = next++) {
        work(index, worker);
      }
    } catch (...) {
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  };

  const auto workers = std::min<std::size_t>(thread_count(threads), count);
  std::vector<std::jthread> others;
  for (unsigned worker = 1; worker < workers; ++worker) others.emplace_back(run, worker);
  run(0);
  others.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace forage
