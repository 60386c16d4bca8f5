#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace forage::net {

inline constexpr std::uint16_t wire_port = 7411;
inline constexpr std::uint16_t http_port = 7412;

struct Address {
  std::string host{};
  std::uint16_t port = 0;

  /// Reads `host`, `host:port` or `[::1]:port`.
  static Address parse(std::string_view text, std::uint16_t default_port);

  [[nodiscard]] std::string text() const;

  /// By its spelling alone: a name that merely resolves to this machine is not trusted.
  [[nodiscard]] bool is_loopback() const;
};

}  // namespace forage::net
