#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "forage/service.hpp"
#include "net/lane.hpp"
#include "net/server/metrics.hpp"
#include "net/server/settings.hpp"
#include "net/server/upload.hpp"
#include "net/server/workers.hpp"

namespace forage::net {

/// The work that one request needs. Either function may fail, which refuses the request.
struct Job {
  Lane lane = Lane::query;
  std::move_only_function<void()> work{};
  std::move_only_function<bool()> ready{};  ///< If there is one, `work` waits until it is true.
};

/// What a remote caller may do, and where it runs, whichever protocol carried the request.
class Dispatcher {
 public:
  Dispatcher(Service& service, const Settings& settings, LogProgress log)
      : service_(service), settings_(settings), log_(std::move(log)) {}

  [[nodiscard]] bool has_token() const { return settings_.token.has_value(); }

  /// Fails with `unauthorized` unless this is the daemon's token, or it has none.
  void authorize(std::string_view token) const;

  /// A `timeout` other than zero bounds the wait for the job to start.
  [[nodiscard]] Job job(Request request, std::chrono::milliseconds timeout,
                        std::move_only_function<void(Answer)> reply);

  /// Starts an import, which ends when its upload is finished or cancelled.
  [[nodiscard]] std::shared_ptr<Upload> begin(Import request);

  /// Queries have no workers: they run on the thread that read them, which saves two wake-ups.
  [[nodiscard]] Workers& workers(Lane lane);

  /// Fails with `unavailable` on a replica that is far behind or has stopped following.
  void require_ready() const;

  [[nodiscard]] Metrics& metrics() { return metrics_; }
  [[nodiscard]] std::string metrics_text();

 private:
  void admit(Request& request) const;
  void require_own_writes() const;
  [[nodiscard]] bool has_applied(std::uint64_t position, Clock::time_point deadline) const;
  Answer run(const Request& request);

  Service& service_;
  const Settings& settings_;
  LogProgress log_;
  Metrics metrics_;

  // The more writes wait together, the more share one sync.
  Workers writes_{"writes", 64, 1984};
  Workers slow_{"long operations", 4, 60};
  Workers imports_{"imports", 4, 0};
  Workers rows_{"imports", 4, 60};
};

}  // namespace forage::net
