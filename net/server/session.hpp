#pragma once

#include <memory>
#include <optional>

#include "net/buffer.hpp"
#include "net/server/dispatcher.hpp"

namespace forage::net {

/// One connection's protocol, without its socket: bytes become jobs, and answers become bytes. The
/// connection runs each job to its end before it asks for the next.
class Session {
 public:
  virtual ~Session() = default;

  /// Consumes one request if all of it has arrived. Failing refuses that request.
  virtual std::optional<Job> next(Buffer& input) = 0;

  /// Answers the current request with an error.
  virtual void refuse(const Error& error) = 0;

  /// The connection closes once the output is sent: it was asked to, or what follows a refused
  /// request cannot be found.
  [[nodiscard]] bool finished() const { return finished_; }
  void finish() { finished_ = true; }

 private:
  bool finished_ = false;
};

[[nodiscard]] std::unique_ptr<Session> wire_session(Dispatcher& dispatcher, Buffer& output);
[[nodiscard]] std::unique_ptr<Session> http_session(Dispatcher& dispatcher, Buffer& output);

}  // namespace forage::net
