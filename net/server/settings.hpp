#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "forage/admin.hpp"
#include "net/address.hpp"

namespace forage::net {

using Clock = std::chrono::steady_clock;

struct Limits {
  std::size_t connections = 4096;
  std::size_t buffer_bytes = 512 << 20;  ///< Of all large requests and answers in transit.
  std::chrono::milliseconds greeting = std::chrono::seconds{10};  ///< Until the first byte.
  std::chrono::milliseconds transfer = std::chrono::seconds{60};  ///< For a request or an answer.
  std::chrono::milliseconds idle = std::chrono::minutes{5};
};

struct Settings {
  Address listen{.host = "127.0.0.1", .port = wire_port};  ///< Port 0 is any free one.
  std::optional<Address> http{};
  std::optional<std::string> token{};
  std::optional<std::filesystem::path> tls_certificate{};
  std::filesystem::path tls_key{};
  std::optional<std::filesystem::path> backup_directory{};
  Limits limits{};
  std::function<void(std::string_view)> warn = [](std::string_view) {};
};

/// How far a replica has followed its log; empty on a daemon that takes writes itself.
using LogProgress = std::function<LogStatistics()>;

}  // namespace forage::net
