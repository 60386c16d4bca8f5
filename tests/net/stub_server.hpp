#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <optional>

#include "forage/client.hpp"
#include "net/server/server.hpp"
#include "tests/support/fixtures.hpp"

namespace forage::test {

/// Answers as a test directs. `walk` returns `draws` moves, `recommend` returns its user as
/// unknown, and `backup` fails with the directory that it was given.
class StubService final : public Service {
 public:
  Result<Answer> run(const Request& request) override {
    ++started;
    if (const auto* const query = std::get_if<Recommend>(&request)) {
      if (query->user == "cold") held.wait(true);
      return Recommendations{.unknown = {query->user.value_or("")}};
    }
    if (const auto* const walk = std::get_if<Walk>(&request)) {
      return Moves{.items = std::vector(walk->draws, std::string(1000, 'i'))};
    }
    if (const auto* const backup = std::get_if<Backup>(&request)) {
      return std::unexpected(Error{Code::io, backup->directory});
    }
    if (std::holds_alternative<Stats>(request)) return Statistics{.edges = 42};
    held.wait(true);
    return std::holds_alternative<Batch>(request) ? Answer{Written{}} : Validation{};
  }

  Result<Imported> import(const Import&, RowSource& source) override {
    Imported imported;
    Result<bool> more = true;
    for (std::vector<Change> rows; (more = source.read(rows)).value_or(false);) {
      imported.rows += rows.size();
    }
    ++(more ? started : cancelled);
    held.wait(true);
    return more.transform([&](bool) { return imported; });
  }

  void release() {
    held = false;
    held.notify_all();
  }

  std::atomic<bool> held = false;  ///< Stalls writes, imports, `validate` and the user "cold".
  std::atomic<int> started = 0;
  std::atomic<int> cancelled = 0;
};

class StubServer : public testing::Test {
 protected:
  void TearDown() override { service.release(); }

  void start(net::LogProgress log = {}) {
    server.emplace(settings);
    server->serve(service, std::move(log));
  }
  [[nodiscard]] std::uint16_t port() const { return server->address().port; }
  [[nodiscard]] std::string url() const { return "tcp://" + server->address().text(); }
  [[nodiscard]] Client client(ClientOptions options = {}) const {
    return must(Client::connect(url(), std::move(options)));
  }
  [[nodiscard]] bool serves_others() const {
    return must(client().recommend({.user = "ana"})).unknown.at(0) == "ana";
  }

  net::Settings settings{.listen = {"127.0.0.1", 0}, .http = net::Address{"127.0.0.1", 0}};
  StubService service;
  std::optional<net::Server> server;
};

}  // namespace forage::test
