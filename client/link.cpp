#include "client/link.hpp"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ssl/error.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "net/stream.hpp"
#include "net/wire/frames.hpp"

namespace forage::client {

namespace asio = boost::asio;
using asio::ip::tcp;

Destination::Destination(std::string_view location, const ClientOptions& options)
    : url(location), token(options.token) {
  const bool encrypted = location.starts_with("tls://");
  if (!encrypted && !location.starts_with("tcp://")) {
    fail(Code::invalid, "{} is neither tcp://host:port nor tls://host:port", quote(location));
  }
  if (options.tls_ca && !encrypted) fail(Code::invalid, "a TLS authority needs tls://, not tcp://");
  if (location.ends_with('/')) location.remove_suffix(1);
  address = net::Address::parse(location.substr(std::min(location.size(), 6UZ)), net::wire_port);
  if (encrypted) tls = net::client_tls(options.tls_ca);
}

/// A Stream that blocks, on the caller's thread, until a deadline.
class Link::Socket {
 public:
  Socket(const Destination& destination, Clock::time_point deadline)
      : url_(destination.url), stream_(tcp::socket(io_), destination.tls) {
    wait(connect(destination.address), deadline, "cannot connect to");
  }

  std::size_t read_some(std::span<char> room, Clock::time_point deadline) {
    return wait(stream_.read_some(room), deadline, "no answer from");
  }

  void write(std::string_view bytes, Clock::time_point deadline) {
    bytes.remove_prefix(stream_.write_at_once(bytes));
    if (!bytes.empty()) wait(stream_.write(bytes), deadline, "cannot send to");
  }

 private:
  asio::awaitable<std::size_t> connect(net::Address address) {
    const auto endpoints = tcp::resolver(io_).resolve(address.host, std::to_string(address.port),
                                                      tcp::resolver::numeric_service);
    co_await asio::async_connect(stream_.socket(), endpoints, asio::use_awaitable);
    co_await stream_.handshake(address.host);
    co_return 0;
  }

  std::size_t wait(asio::awaitable<std::size_t> operation, Clock::time_point deadline,
                   std::string_view trouble) try {
    std::exception_ptr thrown;
    std::size_t count = 0;
    asio::co_spawn(io_, std::move(operation), [&](std::exception_ptr error, std::size_t bytes) {
      thrown = std::move(error);
      count = bytes;
    });
    io_.restart();
    io_.run_until(deadline);
    if (!io_.stopped()) {
      stream_.socket().close();
      io_.run();
      throw boost::system::system_error(asio::error::timed_out);
    }
    if (thrown) std::rethrow_exception(thrown);
    return count;
  } catch (const boost::system::system_error& error) {
    const bool closed =
        error.code() == asio::error::eof || error.code() == asio::ssl::error::stream_truncated;
    const std::string reason = closed ? "it closed the connection" : error.code().message();
    throw Disconnected({Code::unavailable, std::format("{} {}: {}", trouble, url_, reason)});
  }

  std::string url_;
  asio::io_context io_{1};
  net::Stream stream_;
};

Link::Link(const Destination& destination, Clock::time_point deadline)
    : socket_(std::make_unique<Socket>(destination, deadline)) {
  queue(net::Hello{.version = net::protocol_version, .token = destination.token});
  flush(deadline);
  expect<net::Hello>(deadline);
}

Link::~Link() = default;

bool Link::queue(net::Call::Body body, std::chrono::milliseconds timeout,
                 std::size_t window_bytes) {
  const std::size_t held = output_.size();
  const auto timeout_ms = std::clamp<std::int64_t>(timeout.count(), 0, UINT32_MAX);
  net::encode(net::Call{calls_ + 1, static_cast<std::uint32_t>(timeout_ms), std::move(body)},
              output_);
  if (held > 0 && output_.size() > window_bytes) {
    output_.truncate(held);
    return false;
  }
  ++calls_;
  return true;
}

void Link::flush(Clock::time_point deadline) {
  if (!output_.empty()) socket_->write(output_.bytes(), deadline);
  output_.consume(output_.size());
  output_.trim();
}

net::Reply::Body Link::receive(Clock::time_point deadline) {
  std::optional<std::string_view> frame;
  while (!(frame = net::take_frame(input_, net::reply_bytes))) {
    input_.commit(socket_->read_some(input_.room(), deadline));
  }
  net::Reply reply;
  net::decode(*frame, reply);
  input_.trim();

  if (reply.id == ++replies_) return std::move(reply.body);
  if (const auto* const error = std::get_if<Error>(&reply.body)) throw Failure(*error);
  fail(Code::io, "the daemon answered call {} in place of call {}", reply.id, replies_);
}

}  // namespace forage::client
