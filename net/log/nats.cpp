#include "net/log/nats.hpp"

#include <algorithm>
#include <cstdlib>
#include <ranges>

#include "net/address.hpp"
#include "storage/failure.hpp"

namespace forage::net {
namespace {

constexpr std::string_view scheme = "nats://";
constexpr std::uint16_t nats_port = 4222;
constexpr std::int64_t request_ms = 2000;

const char* setting(const char* name) {
  const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets any
  return value != nullptr && *value != '\0' ? value : nullptr;
}

bool is_stream_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
  });
}

}  // namespace

Nats::Nats(std::string_view url) {
  // Messages show only what follows the password.
  const bool is_nats = url.starts_with(scheme);
  url.remove_prefix(is_nats ? scheme.size() : 0);
  const std::string_view login = url.substr(0, url.rfind('@') + 1);
  url.remove_prefix(login.size());
  const std::size_t slash = url.find('/');
  if (!is_nats || slash == 0 || slash == std::string_view::npos ||
      !is_stream_name(url.substr(slash + 1))) {
    fail(Code::invalid, "a log is nats://HOST/STREAM, where STREAM has letters, digits, - and _");
  }
  name_ = std::string(scheme).append(url);
  stream_ = url.substr(slash + 1);

  std::vector<std::string> servers;
  for (const auto host : url.substr(0, slash) | std::views::split(',')) {
    const Address address = Address::parse(std::string_view(host), nats_port);
    servers.push_back(std::string(scheme).append(login).append(address.text()));
  }
  configure(servers);
  load_credentials();
}

void Nats::configure(const std::vector<std::string>& servers) {
  check(natsOptions_Create(std::out_ptr(options_)), "configure");
  natsOptions* const options = options_.get();
  auto urls = servers | std::views::transform(&std::string::c_str) | std::ranges::to<std::vector>();
  check(natsOptions_SetServers(options, urls.data(), static_cast<int>(urls.size())), "configure");
  natsOptions_SetName(options, "forage");
  natsOptions_SetMaxReconnect(options, -1);
  natsOptions_SetReconnectWait(options, 250);
  natsOptions_SetPingInterval(options, 5000);
  natsOptions_SetSendAsap(options, true);
  natsOptions_SetFailRequestsOnDisconnect(options, true);
  // Its default prints; every error that matters also fails a call.
  natsOptions_SetErrorHandler(
      options, [](natsConnection*, natsSubscription*, natsStatus, void*) {}, nullptr);
}

void Nats::load_credentials() {
  natsOptions* const options = options_.get();
  if (const char* const user = setting("NATS_USER")) {
    check(natsOptions_SetUserInfo(options, user, setting("NATS_PASSWORD")), "use NATS_USER for");
  }
  if (const char* const token = setting("NATS_TOKEN")) {
    check(natsOptions_SetToken(options, token), "use NATS_TOKEN for");
  }
  if (const char* const file = setting("NATS_CREDS")) {
    check(natsOptions_SetUserCredentialsFromFiles(options, file, nullptr), "use NATS_CREDS for");
  }
  if (const char* const file = setting("NATS_CA")) {
    check(natsOptions_LoadCATrustedCertificates(options, file), "use NATS_CA for");
    check(natsOptions_SetSecure(options, true), "use TLS for");
  }
  if (const char* const file = setting("NATS_CERT")) {
    check(natsOptions_LoadCertificatesChain(options, file, setting("NATS_KEY")),
          "use NATS_CERT and NATS_KEY for");
    check(natsOptions_SetSecure(options, true), "use TLS for");
  }
}

natsConnection* Nats::connection() {
  if (!connection_ || natsConnection_IsClosed(connection_.get())) {
    jetstream_.reset();
    check(natsConnection_Connect(std::out_ptr(connection_), options_.get()), "connect to");
  }
  return connection_.get();
}

jsCtx* Nats::jetstream() {
  natsConnection* const open = connection();
  if (!jetstream_) {
    jsOptions options;
    jsOptions_Init(&options);
    options.Wait = request_ms;
    check(natsConnection_JetStream(std::out_ptr(jetstream_), open, &options), "connect to");
  }
  return jetstream_.get();
}

void Nats::check(natsStatus status, std::string_view action) const {
  if (status == NATS_OK) return;
  natsStatus last = NATS_OK;
  const char* const detail = nats_GetLastError(&last);
  std::string_view reason = last == status ? detail : natsStatus_GetText(status);
  // libnats leads with the place in its source.
  if (reason.starts_with('(') && reason.contains("): "))
    reason.remove_prefix(reason.find("): ") + 3);
  const Code code = status == NATS_CONNECTION_AUTH_FAILED ? Code::unauthorized : Code::unavailable;
  fail(code, "cannot {} {}: {}", action, name_, reason);
}

}  // namespace forage::net
