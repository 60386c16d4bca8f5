#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>

#include "forage/database.hpp"
#include "net/log/log.hpp"

namespace forage::client {

/// Puts writes on a log, through elections and lost connections. A message may be appended twice,
/// and its source and sequence make replicas apply it once.
class Outlet {
 public:
  explicit Outlet(std::unique_ptr<net::Log> log);

  /// The log as it is now, made if it is missing.
  net::LogExtent prepare();

  /// Numbers the batch if it has no source. Returns its position.
  std::uint64_t publish(Batch batch);

 private:
  net::LogExtent refresh();

  std::unique_ptr<net::Log> log_;
  std::mutex mutex_;
  std::optional<net::LogExtent> extent_;
  std::string source_;
  std::uint64_t sequence_ = 0;
};

/// Reads and checks all the rows, then publishes them as writes.
Imported publish_rows(Outlet& outlet, const Import& request, RowSource& rows,
                      const Progress& progress);

}  // namespace forage::client
