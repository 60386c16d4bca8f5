#pragma once

#include <filesystem>
#include <memory>
#include <optional>

namespace boost::asio::ssl {
class context;
}

namespace forage::net {

/// Null for plain TCP.
using Tls = std::shared_ptr<boost::asio::ssl::context>;

[[nodiscard]] Tls server_tls(const std::filesystem::path& certificate,
                             const std::filesystem::path& key);

/// Trusts the certificates in `authority`, or else the system's.
[[nodiscard]] Tls client_tls(const std::optional<std::filesystem::path>& authority);

}  // namespace forage::net
