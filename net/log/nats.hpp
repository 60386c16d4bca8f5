#pragma once

#include <nats/nats.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace forage::net {

/// Owns one of libnats' objects.
template <class T, void (*destroy)(T*)>
struct Destroyer {
  void operator()(T* object) const { destroy(object); }
};
template <class T, void (*destroy)(T*)>
using Owned = std::unique_ptr<T, Destroyer<T, destroy>>;

/// A connection to the NATS servers that a URL names, with the credentials and TLS settings in the
/// environment variables that NATS' own tools read.
class Nats {
 public:
  explicit Nats(std::string_view url);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const char* stream() const { return stream_.c_str(); }

  /// Both connect if they must. From then on libnats reconnects by itself.
  natsConnection* connection();
  jsCtx* jetstream();

  /// Fails, with libnats' words, unless `status` is NATS_OK.
  void check(natsStatus status, std::string_view action) const;

 private:
  void configure(const std::vector<std::string>& servers);
  void load_credentials();

  std::string name_;
  std::string stream_;
  Owned<natsOptions, natsOptions_Destroy> options_;
  Owned<natsConnection, natsConnection_Destroy> connection_;
  Owned<jsCtx, jsCtx_Destroy> jetstream_;
};

}  // namespace forage::net
