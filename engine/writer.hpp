#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "forage/changes.hpp"
#include "forage/error.hpp"

namespace forage {

class Engine;

/// Group commit. Batches that arrive while one transaction is being synced share the next, which
/// one of their own threads carries out; there is no thread in the background.
class Writer {
 public:
  explicit Writer(Engine& engine) : engine_(engine) {}

  /// Applies `batches` in order, and returns when each has landed or failed.
  std::vector<Result<Written>> write(std::span<const Batch> batches);

 private:
  struct Job {
    const Batch* batch;
    Result<Written>* result;
  };

  void carry_out(std::span<const Job> jobs);
  void commit(std::span<const Job> group);

  Engine& engine_;
  std::mutex mutex_;
  std::condition_variable round_ended_;
  std::vector<Job> waiting_;  ///< Bounded by the callers, each of whom waits here.
  bool is_round_under_way_ = false;
  std::uint64_t rounds_ended_ = 0;
};

}  // namespace forage
