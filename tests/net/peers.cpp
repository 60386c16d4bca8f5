#include "tests/net/peers.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "net/wire/frames.hpp"
#include "tests/support/fixtures.hpp"

namespace forage::test {
namespace {

constexpr std::chrono::seconds patience{60};

sockaddr_in loopback(std::uint16_t port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

std::vector<std::string> daemon_command(const std::filesystem::path& database,
                                        const std::vector<std::string>& flags, std::uint16_t port) {
  std::vector<std::string> command{program("foraged"), database,
                                   "--http",           "127.0.0.1:0",
                                   "--listen",         "127.0.0.1:" + std::to_string(port)};
  command.append_range(flags);
  return command;
}

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
  return true;
}

std::string frame_of(net::Call::Body body, std::uint64_t id) {
  net::Buffer buffer;
  net::encode(net::Call{.id = id, .body = std::move(body)}, buffer);
  return std::string(buffer.bytes());
}

RawClient::RawClient(std::uint16_t port)
    : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address = loopback(port);
  if (::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    fail_with_errno("cannot connect");
  }
  const timeval timeout{.tv_sec = patience.count()};
  const int on = 1;
  ::setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  ::setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

RawClient::~RawClient() { ::close(socket_); }

bool RawClient::send(std::string_view bytes) const {
  return ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

RawClient& RawClient::greet() {
  send(frame_of(net::Hello{.version = net::protocol_version}));
  if (const auto greeting = outcome(); greeting != "1 ok") fail(Code::io, "{}", greeting);
  return *this;
}

std::optional<net::Reply> RawClient::receive() {
  do {
    if (const auto frame = net::take_frame(input_, net::reply_bytes)) {
      net::Reply reply;
      net::decode(*frame, reply);
      return reply;
    }
  } while (read_more());
  return std::nullopt;
}

std::string RawClient::outcome() {
  const auto reply = receive();
  if (!reply) return "closed";
  const auto* const error = std::get_if<Error>(&reply->body);
  return std::to_string(reply->id) + ' ' + (error != nullptr ? describe(*error) : "ok");
}

std::string RawClient::read_to_end() {
  while (read_more()) {
  }
  return std::string(input_.bytes());
}

std::string RawClient::read_through(std::string_view ending) {
  while (!input_.bytes().ends_with(ending)) {
    if (!read_more()) fail(Code::io, "the connection closed after: {}", input_.bytes());
  }
  std::string text(input_.bytes());
  input_.consume(text.size());
  return text;
}

bool RawClient::read_more() {
  const auto room = input_.room();
  const auto count = ::recv(socket_, room.data(), room.size(), 0);
  if (count < 0 && errno != ECONNRESET) fail_with_errno("no answer");
  if (count > 0) input_.commit(static_cast<std::size_t>(count));
  return count > 0;
}

Process::Process(std::vector<std::string> command, std::filesystem::path log)
    : log_(std::move(log)) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  const int output = ::open(log_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  id_ = ::fork();
  if (id_ == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);  // A test that crashes leaves no server behind.
    ::dup2(output, STDOUT_FILENO);
    ::dup2(output, STDERR_FILENO);
    ::execvp(arguments.front(), arguments.data());
    ::_exit(127);
  }
  ::close(output);
  if (id_ < 0) fail_with_errno("cannot start " + command.front());
}

Process::~Process() {
  if (id_ > 0) end(SIGKILL);
}

std::string Process::output() const { return contents(log_); }

std::uint16_t Process::port_after(std::string_view prefix) const {
  std::string text;
  const auto printed = [&] { return (text = output()).contains(prefix) && text.ends_with('\n'); };
  if (!eventually(printed)) fail(Code::io, "no port after {} in: {}", prefix, text);
  return static_cast<std::uint16_t>(std::stoi(text.substr(text.find(prefix) + prefix.size())));
}

int Process::end(int signal) {
  if (id_ == 0) return -1;
  ::kill(id_, signal);
  int status = 0;
  ::waitpid(std::exchange(id_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

Daemon::Daemon(const std::filesystem::path& database, const std::vector<std::string>& flags,
               std::uint16_t port)
    : Process(daemon_command(database, flags, port), database.string() + ".log") {}

std::string Daemon::url() const { return "tcp://127.0.0.1:" + std::to_string(port()); }
std::string Daemon::http_url() const { return "http://127.0.0.1:" + std::to_string(http_port()); }

std::string program(std::string_view name) { return std::filesystem::path(FORAGE_PROGRAMS) / name; }

std::string output_of(std::vector<std::string> command) {
  const TemporaryDirectory directory;
  Process process(std::move(command), directory / "output");
  const int status = process.end();
  return process.output() + (status == 0 ? "" : "exit " + std::to_string(status));
}

std::uint16_t free_port() {
  const int probe = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address = loopback(0);
  socklen_t size = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  if (::bind(probe, generic, size) != 0 || ::getsockname(probe, generic, &size) != 0) {
    fail_with_errno("cannot find a free port");
  }
  ::close(probe);
  return ntohs(address.sin_port);
}

}  // namespace forage::test
