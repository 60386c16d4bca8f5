#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <thread>

#include "forage/database.hpp"
#include "net/log/log.hpp"

namespace forage::net {

/// Applies a log's messages to a database, in order and each once, on a thread of its own. It rides
/// out any outage, and stops for good only if the log cannot continue what the database holds.
class Follower {
 public:
  using Warn = std::function<void(std::string_view)>;

  Follower(Database& database, std::unique_ptr<Log> log, Warn warn);

  [[nodiscard]] LogStatistics statistics() const;

 private:
  void run(const std::stop_token& stop);
  void follow(const std::stop_token& stop);
  void resume();
  void verify(const std::optional<LogExtent>& extent);
  [[noreturn]] void diverge_at_gap(std::uint64_t next) const;
  void apply(std::span<const LogMessage> messages);

  /// Shows other threads the current position, and whatever else `change` sets.
  void report(const std::function<void(LogStatistics&)>& change = {});

  Database& database_;
  std::unique_ptr<Log> log_;
  Warn warn_;

  std::uint64_t position_ = 0;  ///< As stored, like `invalid_`.
  std::uint64_t invalid_ = 0;
  std::uint64_t created_ns_ = 0;
  std::uint64_t last_ = 0;  ///< The log's end, as far as it is known.

  mutable std::mutex mutex_;
  LogStatistics statistics_;
  std::jthread thread_;
};

}  // namespace forage::net
