#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <vector>

#include "forage/transfer.hpp"
#include "storage/failure.hpp"

namespace forage::net {

/// Hands the rows that a connection receives, a chunk at a time, to the thread that imports them.
class Upload final : public RowSource {
 public:
  // The connection's side. The first two wait for the import, and fail if it has.
  void push(std::vector<Change> rows) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return pending_.empty() || result_; });
    if (result_) value_or_fail(*result_);
    pending_ = std::move(rows);
    changed_.notify_all();
  }

  Imported finish() {
    std::unique_lock lock(mutex_);
    finished_ = true;
    changed_.notify_all();
    changed_.wait(lock, [&] { return result_.has_value(); });
    return value_or_fail(*result_);
  }

  void cancel() {
    const std::scoped_lock lock(mutex_);
    cancelled_ = true;
    changed_.notify_all();
  }

  // The import's side.
  Result<bool> read(std::vector<Change>& rows) override {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !pending_.empty() || finished_ || cancelled_; });
    if (cancelled_) return std::unexpected(Error{Code::unavailable, "the client went away"});
    rows = std::exchange(pending_, {});
    changed_.notify_all();
    return !rows.empty();
  }

  void conclude(Result<Imported> result) {
    const std::scoped_lock lock(mutex_);
    result_ = std::move(result);
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Change> pending_;
  bool finished_ = false;
  bool cancelled_ = false;
  std::optional<Result<Imported>> result_;
};

}  // namespace forage::net
