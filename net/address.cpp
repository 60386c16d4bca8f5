#include "net/address.hpp"

#include <arpa/inet.h>
#include <strings.h>

#include "engine/text/numbers.hpp"
#include "storage/failure.hpp"

namespace forage::net {

Address Address::parse(std::string_view text, std::uint16_t default_port) {
  const std::size_t colon = text.find(':', text.starts_with('[') ? text.find(']') : 0);
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);

  const auto port = colon == std::string_view::npos
                        ? default_port
                        : parse_number<std::uint16_t>(text.substr(colon + 1));
  if (!port || host.empty() || host.find_first_of({"[]/@ \0", 6}) != std::string_view::npos) {
    fail(Code::invalid, "{} is not an address such as 127.0.0.1:{}", quote(text), default_port);
  }
  return {.host = std::string(host), .port = *port};
}

std::string Address::text() const {
  return (host.contains(':') ? '[' + host + ']' : host) + ':' + std::to_string(port);
}

bool Address::is_loopback() const {
  in_addr number{};
  if (::inet_pton(AF_INET, host.c_str(), &number) == 1) return ntohl(number.s_addr) >> 24 == 127;
  return host == "::1" || ::strcasecmp(host.c_str(), "localhost") == 0;
}

}  // namespace forage::net
