#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "forage/database.hpp"
#include "forage/service.hpp"

namespace forage {

struct ClientOptions {
  std::optional<std::string> token{};
  /// For `tls://`: the certificates to trust, in place of the system's.
  std::optional<std::filesystem::path> tls_ca{};
  /// For a query or a write, and for how long any call keeps trying to reconnect.
  std::chrono::milliseconds timeout = std::chrono::seconds{30};
  /// For work that may take minutes, such as `evaluate`, `compact` or a step of an import.
  std::optional<std::chrono::milliseconds> long_timeout{};
  Progress progress{};  ///< Of imports.
};

/// A database behind a daemon. Threads that call at the same time each get a connection, and
/// connections are kept for later calls. A call that loses its connection is sent again until its
/// timeout, and a write still lands once. A write that fails with `unavailable` may have landed.
class Client final : public Service {
 public:
  /// `tcp://host:port` or `tls://host:port`. Fails at once if nothing listens there.
  static Result<Client> connect(std::string_view url, ClientOptions options = {});

  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;
  ~Client() override;

  Result<Answer> run(const Request& request) override;
  Result<Imported> import(const Import& request, RowSource& rows) override;

  /// Answers requests in order on one connection, sending many before it waits for the first.
  std::vector<Result<Answer>> run_each(std::span<const Request> requests);

 private:
  class Pool;
  explicit Client(std::unique_ptr<Pool> pool);

  std::unique_ptr<Pool> pool_;
};

}  // namespace forage
