#include "net/server/server.hpp"

#include <sys/resource.h>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/redirect_error.hpp>
#include <list>
#include <thread>

#include "net/server/connection.hpp"
#include "net/wire/slots.hpp"
#include "storage/failure.hpp"

namespace forage::net {
namespace {

using asio::ip::tcp;

/// Beyond the limit, this many connections at a time are told `busy`; the rest are just closed.
constexpr std::size_t turned_away = 32;

/// Leaves descriptors for the database's files.
std::size_t most_connections(const Settings& settings) {
  rlimit descriptors{};
  if (::getrlimit(RLIMIT_NOFILE, &descriptors) != 0) fail_with_errno("cannot read the file limit");
  const std::size_t most = descriptors.rlim_cur / 2;
  if (most >= settings.limits.connections) return settings.limits.connections;
  settings.warn(std::format("the limit on open files allows only {} connections", most));
  return most;
}

class Listener {
 public:
  Listener(asio::io_context& io, const Address& address, Protocol protocol,
           const Settings& settings)
      : acceptor_(io), address_(address), protocol_(protocol) {
    try {
      const auto port = std::to_string(address.port);
      const tcp::endpoint endpoint =
          *tcp::resolver(io).resolve(address.host, port, tcp::resolver::numeric_service).begin();
      if (!endpoint.address().is_loopback()) require_protection(settings);
      acceptor_ = tcp::acceptor(io, endpoint);
      address_.port = acceptor_.local_endpoint().port();
    } catch (const boost::system::system_error& error) {
      fail(error.code() == asio::error::address_in_use ? Code::busy : Code::io,
           "cannot listen on {}: {}", address.text(), error.code().message());
    }
  }

  [[nodiscard]] const Address& address() const { return address_; }

  /// Ends the wait for a connection, from any thread.
  void close() { ::shutdown(acceptor_.native_handle(), SHUT_RDWR); }

  asio::awaitable<void> accept(Premises& premises, const Settings& settings) {
    for (bool failing = false; !premises.watchdog.draining();) {
      boost::system::error_code error;
      auto socket =
          co_await acceptor_.async_accept(asio::redirect_error(asio::use_awaitable, error));
      if (premises.watchdog.draining()) break;

      const auto welcomed = attempt([&] {
        if (error) fail(Code::io, "{}", error.message());
        welcome(std::move(socket), premises);
      });
      if (!std::exchange(failing, !welcomed) && !welcomed) {
        settings.warn("cannot accept connections for now: " + welcomed.error().message);
      }
      if (!failing) continue;
      // Out of descriptors, most likely: trying again at once would spin.
      asio::steady_timer pause(acceptor_.get_executor(), std::chrono::milliseconds{50});
      co_await pause.async_wait(asio::use_awaitable);
    }
  }

 private:
  void require_protection(const Settings& settings) const {
    if (!settings.token) {
      fail(Code::invalid, "other machines can reach {}, so it needs --token-file", address_.text());
    }
    if (!settings.tls_certificate) {
      settings.warn(address_.text() +
                    " has no TLS, so the network can read the token and the data");
    }
  }

  void welcome(tcp::socket socket, Premises& premises) {
    const std::size_t open = premises.watchdog.sockets();
    const std::size_t most = premises.limits.connections;
    if (open >= most + turned_away) return;

    auto connection = std::make_unique<Connection>(std::move(socket), protocol_, premises);
    if (open >= most) {
      connection->turn_away(
          {Code::busy,
           std::format("{} connections are open, which is the limit; try again", most)});
    }
    // Every connection ends by throwing, and none of the reasons concerns the others.
    asio::co_spawn(
        acceptor_.get_executor(), [owned = std::move(connection)] { return owned->serve(); },
        asio::detached);
  }

  tcp::acceptor acceptor_;
  Address address_;
  Protocol protocol_;
};

}  // namespace

class Server::Implementation {
 public:
  explicit Implementation(Settings settings) : settings_(std::move(settings)) {
    std::ignore = std::pair(&call_slots(), &reply_slots());  // A faulty schema fails here.
    settings_.limits.connections = most_connections(settings_);
    if (settings_.tls_certificate) {
      premises_.tls = server_tls(*settings_.tls_certificate, settings_.tls_key);
    }
    listeners_.emplace_back(io_, settings_.listen, wire_session, settings_);
    if (settings_.http) listeners_.emplace_back(io_, *settings_.http, http_session, settings_);
  }
  Implementation(const Implementation&) = delete;
  Implementation& operator=(const Implementation&) = delete;
  ~Implementation() { drain({}); }

  [[nodiscard]] const std::list<Listener>& listeners() const { return listeners_; }

  void serve(Service& service, LogProgress log) {
    premises_.dispatcher.emplace(service, settings_, std::move(log));
    for (Listener& listener : listeners_) {
      asio::co_spawn(io_, listener.accept(premises_, settings_), asio::detached);
    }
    // Queries run on these threads. With more of them than cores, and any of them free to serve any
    // connection, one that waits for the disk holds up no other.
    const unsigned count = std::max(4U, 2 * std::thread::hardware_concurrency());
    while (threads_.size() < count) threads_.emplace_back([this] { io_.run(); });
  }

  bool drain(std::chrono::milliseconds grace) {
    premises_.watchdog.begin_drain(grace);
    for (Listener& listener : listeners_) listener.close();
    return premises_.watchdog.await_drain();
  }

 private:
  Settings settings_;
  asio::io_context io_;
  Premises premises_{.limits = settings_.limits};
  std::list<Listener> listeners_;
  std::vector<std::jthread> threads_;  ///< They end when the last connection has.
};

Server::Server(Settings settings)
    : implementation_(std::make_unique<Implementation>(std::move(settings))) {}

Server::~Server() = default;

Address Server::address() const { return implementation_->listeners().front().address(); }

std::optional<Address> Server::http_address() const {
  const auto& listeners = implementation_->listeners();
  return listeners.size() > 1 ? std::optional(listeners.back().address()) : std::nullopt;
}

void Server::serve(Service& service, LogProgress log) {
  implementation_->serve(service, std::move(log));
}

bool Server::drain(std::chrono::milliseconds grace) { return implementation_->drain(grace); }

}  // namespace forage::net
