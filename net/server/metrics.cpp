#include "net/server/metrics.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "engine/fields.hpp"

namespace forage::net {
namespace {

std::string heading(std::string_view name, std::string_view type, std::string_view help) {
  return std::format("# HELP forage_{0} {2}\n# TYPE forage_{0} {1}\n", name, type, help);
}

std::string single(std::string_view name, std::uint64_t value, std::string_view help) {
  return heading(name, name.ends_with("_total") ? "counter" : "gauge", help) +
         std::format("forage_{} {}\n", name, value);
}

std::string database_text(const Statistics& statistics) {
  const auto disk_bytes =
      std::ranges::fold_left(statistics.disk_bytes | std::views::values, 0UL, std::plus{});
  return single("users", statistics.users, "Users in the default graph.") +
         single("items", statistics.items, "Items in the default graph.") +
         single("edges", statistics.edges, "Edges in the default graph.") +
         single("disk_bytes", disk_bytes, "Size of the data files.") +
         single("cache_bytes", statistics.cache.bytes, "Size of the row cache.") +
         single("cache_hits_total", statistics.cache.hits, "Rows found in the cache.") +
         single("cache_misses_total", statistics.cache.misses, "Rows read from storage.");
}

std::string log_text(const LogStatistics& log) {
  return single("log_position", log.position, "The last log message applied.") +
         single("log_lag", log.lag, "Log messages not yet applied.") +
         single("log_invalid_total", log.invalid, "Log messages stepped over.") +
         single("log_connected", log.connected ? 1 : 0, "1 while the log can be heard.") +
         single("log_stopped", log.stopped ? 1 : 0, "1 if the replica cannot follow its log.");
}

}  // namespace

void Metrics::count(std::size_t operation, std::chrono::nanoseconds latency) {
  Histogram& histogram = latencies_.at(operation);
  const auto* const bound = std::ranges::lower_bound(bounds_seconds, Duration(latency).count());
  ++histogram.buckets.at(static_cast<std::size_t>(bound - bounds_seconds.begin()));
  histogram.sum_ns += latency.count();
}

std::string Metrics::text(const Statistics& statistics) const {
  std::vector<std::string_view> operations;
  for_each_alternative<Request>([&]<class Operation>(std::type_identity<Operation>) {
    operations.push_back(Operation::name);
  });
  operations.emplace_back("import");

  std::string text = heading("request_seconds", "histogram", "From request to answer.");
  for (const auto& [name, histogram] : std::views::zip(operations, latencies_)) {
    std::uint64_t count = 0;
    for (std::size_t bucket = 0; bucket < histogram.buckets.size(); ++bucket) {
      count += histogram.buckets[bucket];
      const std::string bound =
          bucket < bounds_seconds.size() ? std::format("{:g}", bounds_seconds[bucket]) : "+Inf";
      text += std::format("forage_request_seconds_bucket{{op=\"{}\",le=\"{}\"}} {}\n", name, bound,
                          count);
    }
    const Duration sum = std::chrono::nanoseconds{histogram.sum_ns.load()};
    text += std::format("forage_request_seconds_sum{{op=\"{}\"}} {}\n", name, sum.count());
    text += std::format("forage_request_seconds_count{{op=\"{}\"}} {}\n", name, count);
  }

  text += heading("errors_total", "counter", "Requests that failed or were refused.");
  for (std::size_t code = 0; code < errors_.size(); ++code) {
    text += std::format("forage_errors_total{{code=\"{}\"}} {}\n",
                        boost::describe::enum_to_string(static_cast<Code>(code), ""),
                        errors_[code].load());
  }
  text += single("connections", static_cast<std::uint64_t>(connections_), "Open connections.");
  return text + database_text(statistics) + (statistics.log ? log_text(*statistics.log) : "");
}

}  // namespace forage::net
