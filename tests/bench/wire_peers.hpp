#pragma once

#include <format>
#include <string>
#include <string_view>

#include "storage/failure.hpp"
#include "tests/net/peers.hpp"
#include "tests/support/fixtures.hpp"

// The barest clients that can time a round trip.
namespace forage::bench {

/// Calls the gateway on a connection that stays open.
class HttpCaller {
 public:
  explicit HttpCaller(std::uint16_t port) : socket_(port) {}

  void send(std::string_view op, std::string_view body) const {
    socket_.send(
        std::format("POST /v1/{} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
                    "Content-Length: {}\r\n\r\n{}",
                    op, body.size(), body));
  }

  std::size_t receive() {
    const std::string response = socket_.read_through("}\n");
    if (!response.starts_with("HTTP/1.1 200")) fail(Code::io, "{}", response);
    return response.size();
  }

  std::size_t call(std::string_view op, std::string_view body) {
    send(op, body);
    return receive();
  }

 private:
  test::RawClient socket_;
};

/// A Redis server with a connection to it: the yardstick for a round trip.
class Redis {
 public:
  Redis()
      : server_(
            {"redis-server", "--bind", "127.0.0.1", "--port", std::to_string(port_), "--save", ""},
            directory_ / "log"),
        socket_(ready_port()) {
    socket_.send("SET key value\r\n");
    socket_.read_through("OK\r\n");
  }

  std::size_t get() {
    socket_.send("GET key\r\n");
    return socket_.read_through("value\r\n").size();
  }

 private:
  std::uint16_t ready_port() {
    if (!test::eventually([&] { return server_.output().contains("Ready to accept"); })) {
      fail(Code::io, "redis-server did not start: {}", server_.output());
    }
    return port_;
  }

  test::TemporaryDirectory directory_;
  std::uint16_t port_ = test::free_port();
  test::Process server_;
  test::RawClient socket_;
};

}  // namespace forage::bench
