#include "net/stream.hpp"

#include <boost/asio/ssl.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>

#include "storage/failure.hpp"

namespace forage::net {
namespace {

using asio::ip::tcp;

Tls make_tls(asio::ssl::context::method method) {
  auto tls = std::make_shared<asio::ssl::context>(method);
  ::SSL_CTX_set_min_proto_version(tls->native_handle(), TLS1_2_VERSION);
  return tls;
}

void load(const std::filesystem::path& file, std::string_view what, const auto& read) {
  if (!std::filesystem::exists(file)) fail(Code::not_found, "{} does not exist", file.native());
  try {
    read(file.native());
  } catch (const boost::system::system_error& error) {
    fail(Code::invalid, "cannot use {} as {}: {}", file.native(), what, error.code().message());
  }
}

}  // namespace

Tls server_tls(const std::filesystem::path& certificate, const std::filesystem::path& key) {
  Tls tls = make_tls(asio::ssl::context::tls_server);
  load(certificate, "a PEM certificate",
       [&](const std::string& file) { tls->use_certificate_chain_file(file); });
  load(key, "the certificate's PEM key",
       [&](const std::string& file) { tls->use_private_key_file(file, asio::ssl::context::pem); });
  return tls;
}

Tls client_tls(const std::optional<std::filesystem::path>& authority) {
  Tls tls = make_tls(asio::ssl::context::tls_client);
  tls->set_verify_mode(asio::ssl::verify_peer);
  if (authority) {
    load(*authority, "PEM certificates",
         [&](const std::string& file) { tls->load_verify_file(file); });
  } else {
    tls->set_default_verify_paths();
  }
  return tls;
}

struct Stream::Encrypted {
  asio::ssl::stream<tcp::socket&> stream;
};

Stream::Stream(tcp::socket socket, const Tls& tls) : socket_(std::move(socket)) {
  if (tls) encrypted_.reset(new Encrypted{{socket_, *tls}});  // NOLINT(modernize-make-unique)
}

Stream::~Stream() = default;

asio::awaitable<void> Stream::handshake(std::optional<std::string> host) {
  socket_.non_blocking(true);
  socket_.set_option(tcp::no_delay(true));
  socket_.set_option(tcp::socket::keep_alive(true));
  if (!encrypted_) co_return;

  auto& stream = encrypted_->stream;
  if (host) {
    ::SSL_set_tlsext_host_name(stream.native_handle(), host->c_str());
    stream.set_verify_callback(asio::ssl::host_name_verification(*host));
  }
  const auto role = host ? asio::ssl::stream_base::client : asio::ssl::stream_base::server;
  co_await stream.async_handshake(role, asio::use_awaitable);
}

asio::awaitable<std::size_t> Stream::read_some(std::span<char> room) {
  const asio::mutable_buffer buffer(room.data(), room.size());
  if (encrypted_) return encrypted_->stream.async_read_some(buffer, asio::use_awaitable);
  return socket_.async_read_some(buffer, asio::use_awaitable);
}

std::size_t Stream::write_at_once(std::string_view bytes) {
  boost::system::error_code ignored;
  return encrypted_ ? 0 : socket_.write_some(asio::buffer(bytes), ignored);
}

asio::awaitable<std::size_t> Stream::write(std::string_view bytes) {
  const asio::const_buffer buffer(bytes.data(), bytes.size());
  if (encrypted_) return asio::async_write(encrypted_->stream, buffer, asio::use_awaitable);
  return asio::async_write(socket_, buffer, asio::use_awaitable);
}

}  // namespace forage::net
