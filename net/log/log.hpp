#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/validation.hpp"
#include "forage/changes.hpp"
#include "storage/failure.hpp"

namespace forage::net {

/// Sources that begin so hold a replica's own bookkeeping, and no message may use them.
inline constexpr std::string_view reserved_sources = "forage/log/";

inline void validate_for_log(const Batch& batch) {
  validate(batch);
  if (batch.source.value_or("").starts_with(reserved_sources)) {
    fail(Code::invalid, "sources that start with {} are reserved", reserved_sources);
  }
}

struct LogMessage {
  std::uint64_t position = 0;   ///< From 1.
  std::uint64_t following = 0;  ///< How many more the log held when it sent this one.
  Time time{};
  std::string text{};
};

struct LogExtent {
  std::uint64_t created_ns = 0;
  std::uint64_t first = 0;  ///< The oldest position that retention has spared.
  std::uint64_t last = 0;
  std::size_t message_bytes = 0;  ///< The most that one message may hold.
};

/// A replicated sequence of messages, for one thread at a time. It connects when it is used. A call
/// that fails with `unavailable` may work if it is made again.
class Log {
 public:
  virtual ~Log() = default;

  /// Its URL without any password.
  [[nodiscard]] virtual std::string name() const = 0;

  virtual void connect() = 0;

  /// Absent if the log does not exist.
  virtual std::optional<LogExtent> extent() = 0;
  virtual void create() = 0;

  /// Needs an earlier extent(). Returns the message's position.
  virtual std::uint64_t append(std::string_view text) = 0;

  /// Starts reading at `position`, or as near to it as the log can.
  virtual void seek(std::uint64_t position) = 0;

  /// The messages that have arrived, after a short wait for one. None is left out unless the log
  /// has dropped it. After a failure, seek() again.
  virtual std::vector<LogMessage> read() = 0;
};

/// A NATS JetStream stream: `nats://[USER:PASSWORD@]HOST[:PORT][,HOST…]/STREAM`.
[[nodiscard]] std::unique_ptr<Log> open_log(std::string_view url);

}  // namespace forage::net
