#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "forage/service.hpp"
#include "net/server/settings.hpp"

namespace forage::net {

/// Offers a Service over Cap'n Proto and HTTP, on threads of its own.
class Server {
 public:
  /// Checks the settings and takes the ports. Connections wait until serve().
  explicit Server(Settings settings);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  /// Cuts the connections that remain, and waits for the work that they started.
  ~Server();

  [[nodiscard]] Address address() const;
  [[nodiscard]] std::optional<Address> http_address() const;

  /// Returns at once. Both arguments must outlive the server.
  void serve(Service& service, LogProgress log = {});

  /// Takes no more connections, and closes each once it is answered. False if some outlast `grace`.
  bool drain(std::chrono::milliseconds grace);

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace forage::net
