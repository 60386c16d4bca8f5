#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>
#include <variant>

#include "forage/service.hpp"

namespace forage::net {

/// What the daemon has served, for Prometheus. Any thread may count.
class Metrics {
 public:
  /// Operations are numbered by Request::index(), and an import comes last.
  static constexpr std::size_t import_operation = std::variant_size_v<Request>;

  void count(std::size_t operation, std::chrono::nanoseconds latency);
  void count(Code error) { ++errors_.at(std::to_underlying(error)); }
  void count_connections(int change) { connections_ += change; }

  /// The text exposition format, with gauges from `statistics`.
  [[nodiscard]] std::string text(const Statistics& statistics) const;

 private:
  static constexpr std::array bounds_seconds{50e-6,  100e-6, 250e-6, 500e-6, 1e-3,
                                             2.5e-3, 5e-3,   0.01,   0.025,  0.05,
                                             0.1,    0.25,   1.0,    10.0,   60.0};

  struct Histogram {
    std::array<std::atomic<std::uint64_t>, bounds_seconds.size() + 1> buckets{};
    std::atomic<std::int64_t> sum_ns = 0;
  };

  std::array<Histogram, import_operation + 1> latencies_{};
  std::array<std::atomic<std::uint64_t>,
             boost::mp11::mp_size<boost::describe::describe_enumerators<Code>>::value>
      errors_{};
  std::atomic<std::int64_t> connections_ = 0;
};

}  // namespace forage::net
