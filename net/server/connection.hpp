#pragma once

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "net/server/session.hpp"
#include "net/server/watchdog.hpp"
#include "net/stream.hpp"

namespace forage::net {

/// What all connections of a server share.
struct Premises {
  const Limits& limits;
  Tls tls;
  Allowance allowance{static_cast<std::ptrdiff_t>(limits.buffer_bytes)};
  Watchdog watchdog{};
  std::optional<Dispatcher> dispatcher{};
};

using Protocol = std::unique_ptr<Session> (*)(Dispatcher&, Buffer& output);

/// Serves one client's requests in order. It reads only when it has answered all that it holds, so
/// a client that sends without reading fills its own socket and nothing else.
class Connection {
 public:
  Connection(asio::ip::tcp::socket socket, Protocol protocol, Premises& premises)
      : premises_(premises),
        stream_(std::move(socket), premises.tls),
        watch_(premises.watchdog, stream_.socket().native_handle()),
        input_(&premises.allowance),
        output_(&premises.allowance),
        session_(protocol(dispatcher(), output_)) {
    dispatcher().metrics().count_connections(1);
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { dispatcher().metrics().count_connections(-1); }

  /// Makes serve() send this error and close.
  void turn_away(const Error& error) {
    session_->finish();
    refuse(error);
  }

  /// Throws when the client goes away or is cut off.
  asio::awaitable<void> serve() {
    deadline_ = Clock::now() + premises_.limits.greeting;
    watch_.expire_at(deadline_, true);
    co_await stream_.handshake();

    while (!session_->finished()) {
      auto next = attempt([&] { return session_->next(input_); });
      if (next && !*next) {
        if (!output_.empty()) co_await send();
        if (answered_ && premises_.watchdog.draining()) break;
        co_await receive();
        continue;
      }
      const Result<void> done =
          next ? co_await perform(std::move(**next)) : std::unexpected(next.error());
      if (!done) refuse(done.error());
      answered_ = true;
      if (output_.size() >= Buffer::free_bytes / 2) co_await send();
    }
    co_await part();
  }

 private:
  Dispatcher& dispatcher() { return *premises_.dispatcher; }

  void refuse(const Error& error) {
    dispatcher().metrics().count(error.code);
    session_->refuse(error);
  }

  asio::awaitable<void> receive() {
    if (std::exchange(answered_, false)) {
      idle_ = input_.empty();
      deadline_ = Clock::now() + (idle_ ? premises_.limits.idle : premises_.limits.transfer);
    }
    input_.trim();
    const auto room = attempt([&] { return input_.room(); });
    if (!room) co_return turn_away(room.error());

    watch_.expire_at(deadline_, idle_);
    input_.commit(co_await stream_.read_some(*room));
    watch_.expire_at(Clock::time_point::max());
    if (std::exchange(idle_, false)) deadline_ = Clock::now() + premises_.limits.transfer;
  }

  asio::awaitable<void> send() {
    output_.consume(stream_.write_at_once(output_.bytes()));
    if (!output_.empty()) {
      watch_.expire_at(Clock::now() + premises_.limits.transfer);
      output_.consume(co_await stream_.write(output_.bytes()));
      watch_.expire_at(Clock::time_point::max());
    }
    output_.trim();
  }

  asio::awaitable<Result<void>> perform(Job job) {
    using namespace std::chrono_literals;
    const auto ready = [&] { return !job.ready || job.ready(); };
    for (auto pause = 1ms;; pause = std::min(pause + 1ms, 20ms)) {
      const Result<bool> may_start = attempt(ready);
      if (!may_start) co_return std::unexpected(may_start.error());
      if (*may_start && job.lane == Lane::query) co_return attempt(job.work);

      if (!output_.empty()) co_await send();  // Earlier answers need not wait for this one.
      if (*may_start) co_return co_await delegate(std::move(job));
      if (premises_.watchdog.draining()) {
        co_return std::unexpected(Error{Code::unavailable, "this daemon is stopping"});
      }
      asio::steady_timer timer(stream_.socket().get_executor(), pause);
      co_await timer.async_wait(asio::use_awaitable);
    }
  }

  /// Runs a job on its lane's workers, and resumes on an I/O thread.
  asio::awaitable<Result<void>> delegate(Job job) {
    Result<void> result;
    const auto start = [&](auto handler) {
      const auto shared = std::make_shared<decltype(handler)>(std::move(handler));
      const auto resume = [shared] { asio::post(std::move(*shared)); };
      auto started = attempt([&] {
        dispatcher().workers(job.lane).start([&, resume] {
          result = attempt(job.work);
          resume();
        });
      });
      if (started) return;
      result = std::move(started);
      resume();
    };
    co_await asio::async_initiate<decltype(asio::use_awaitable), void()>(start,
                                                                         asio::use_awaitable);
    co_return result;
  }

  /// Closing with bytes unread would reset the connection, and could take the last answer with it.
  asio::awaitable<void> part() {
    if (!output_.empty()) co_await send();
    stream_.socket().shutdown(asio::socket_base::shutdown_send);
    watch_.expire_at(Clock::now() + std::chrono::seconds{2});
    input_.consume(input_.size());
    input_.trim();
    for (;;) co_await stream_.read_some(input_.room());
  }

  Premises& premises_;
  Stream stream_;
  Watchdog::Watch watch_;
  Buffer input_;
  Buffer output_;
  std::unique_ptr<Session> session_;

  Clock::time_point deadline_;  ///< For the next request to start, or the current one to end.
  bool idle_ = true;            ///< No byte of the next request has arrived.
  bool answered_ = false;       ///< Since the last read.
};

}  // namespace forage::net
