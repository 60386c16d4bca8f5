#pragma once

#include <chrono>
#include <memory>
#include <string_view>

#include "forage/client.hpp"
#include "net/address.hpp"
#include "net/buffer.hpp"
#include "net/tls.hpp"
#include "net/wire/messages.hpp"
#include "storage/failure.hpp"

namespace forage::client {

using Clock = std::chrono::steady_clock;

/// The connection is lost, so whatever was not answered may or may not have happened.
struct Disconnected : Failure {
  using Failure::Failure;
};

/// Where a daemon is, and what it takes to be let in.
struct Destination {
  Destination(std::string_view location, const ClientOptions& options);

  std::string url;
  net::Address address;
  net::Tls tls;
  std::optional<std::string> token;
};

/// One greeted connection, for one thread at a time. It is of no use after any call has failed,
/// except queue().
class Link {
 public:
  Link(const Destination& destination, Clock::time_point deadline);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  /// Numbers a call and holds it for flush(), unless others are held and it would take them past
  /// `window_bytes`.
  bool queue(net::Call::Body body, std::chrono::milliseconds timeout = {},
             std::size_t window_bytes = SIZE_MAX);
  void flush(Clock::time_point deadline);

  /// The reply to the oldest call that has none yet.
  net::Reply::Body receive(Clock::time_point deadline);

  /// The same, which must be a `Body`; an error is thrown.
  template <class Body>
  Body expect(Clock::time_point deadline) {
    net::Reply::Body body = receive(deadline);
    if (const auto* const error = std::get_if<Error>(&body)) throw Failure(*error);
    return std::get<Body>(std::move(body));
  }

 private:
  class Socket;

  std::unique_ptr<Socket> socket_;
  net::Buffer input_;
  net::Buffer output_;
  std::uint64_t calls_ = 0;
  std::uint64_t replies_ = 0;
};

}  // namespace forage::client
