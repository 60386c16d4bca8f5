#pragma once

#include <boost/asio/awaitable.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "net/tls.hpp"

namespace forage::net {

namespace asio = boost::asio;

/// A TCP connection, perhaps under TLS, with one operation under way at a time. Each throws
/// boost::system::system_error, at the end of the stream too.
class Stream {
 public:
  Stream(asio::ip::tcp::socket socket, const Tls& tls);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  /// A client names the host that the server's certificate must be for.
  asio::awaitable<void> handshake(std::optional<std::string> host = {});

  asio::awaitable<std::size_t> read_some(std::span<char> room);
  asio::awaitable<std::size_t> write(std::string_view bytes);

  /// As much as the socket takes without waiting, which spares a small message the scheduler. It
  /// leaves TLS, and reporting errors, to write().
  [[nodiscard]] std::size_t write_at_once(std::string_view bytes);

  [[nodiscard]] asio::ip::tcp::socket& socket() { return socket_; }

 private:
  struct Encrypted;

  asio::ip::tcp::socket socket_;
  std::unique_ptr<Encrypted> encrypted_;
};

}  // namespace forage::net
