#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "net/buffer.hpp"
#include "net/wire/messages.hpp"

// The other ends of a test's connections, all on loopback.
namespace forage::test {

/// Whether `condition` comes true before a generous deadline.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

[[nodiscard]] std::string frame_of(net::Call::Body body, std::uint64_t id = 1);

/// A client that sends whatever bytes it is told to.
class RawClient {
 public:
  explicit RawClient(std::uint16_t port);
  RawClient(const RawClient&) = delete;
  RawClient& operator=(const RawClient&) = delete;
  ~RawClient();

  /// False if the server has closed the connection.
  bool send(std::string_view bytes) const;  // NOLINT(modernize-use-nodiscard)
  RawClient& greet();

  /// Absent once the server has closed the connection.
  std::optional<net::Reply> receive();

  /// "ID ok", "ID code: message" or "closed".
  std::string outcome();

  std::string read_to_end();
  /// All that has arrived, once it ends with `ending`.
  std::string read_through(std::string_view ending);

 private:
  bool read_more();

  int socket_;
  net::Buffer input_;
};

/// A child process, killed when this is destroyed.
class Process {
 public:
  /// Its standard output and error go to `log`.
  Process(std::vector<std::string> command, std::filesystem::path log);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t id() const { return id_; }
  [[nodiscard]] std::string output() const;

  /// Waits for `prefix` in its output, and returns the port number that follows.
  [[nodiscard]] std::uint16_t port_after(std::string_view prefix) const;

  /// Sends the signal, if any, and waits. Returns the exit status as a shell reports it.
  int end(int signal = 0);

 private:
  std::filesystem::path log_;
  pid_t id_ = 0;
};

/// foraged, serving both protocols.
class Daemon : public Process {
 public:
  Daemon(const std::filesystem::path& database, const std::vector<std::string>& flags = {},
         std::uint16_t port = 0);

  [[nodiscard]] std::uint16_t port() const { return port_after("://127.0.0.1:"); }
  [[nodiscard]] std::string url() const;
  [[nodiscard]] std::uint16_t http_port() const { return port_after("http://127.0.0.1:"); }
  [[nodiscard]] std::string http_url() const;
};

/// One of this build's programs.
[[nodiscard]] std::string program(std::string_view name);

/// Runs a command to its end, and returns what it printed, followed by any exit status but 0.
std::string output_of(std::vector<std::string> command);

/// A port that nothing listens on just now.
[[nodiscard]] std::uint16_t free_port();

}  // namespace forage::test
