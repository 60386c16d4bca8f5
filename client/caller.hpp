#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/link.hpp"

namespace forage::client {

/// Makes one thread's calls, and reconnects when it must. It is also a source of writes: it numbers
/// those that have no source, so that one it sends twice lands once.
class Caller {
 public:
  /// Connects when it is first used. The arguments must outlive it.
  Caller(const Destination& destination, const ClientOptions& options);

  void connect();
  std::vector<Result<Answer>> run_each(std::span<const Request> requests);

 private:
  /// Adds at least one answer, through lost connections, or fails.
  void persist(std::span<const Request> requests, std::vector<Result<Answer>>& answers);

  /// Sends as many of the first requests as may travel together, and adds their answers.
  void exchange(std::span<const Request> requests, Clock::time_point start,
                std::vector<Result<Answer>>& answers);
  bool queue(const Request& request, Clock::time_point deadline);
  Result<Answer> receive(const Request& request, Clock::time_point deadline);
  [[nodiscard]] Clock::time_point deadline(const Request& request, Clock::time_point start) const;

  const Destination& destination_;
  const ClientOptions& options_;
  std::optional<Link> link_;
  std::string source_;
  std::uint64_t sequence_ = 1;  ///< Of the write in flight, or the next.
};

/// Streams rows on a connection of its own, whose loss cancels the import.
Imported upload(const Destination& destination, const ClientOptions& options, const Import& request,
                RowSource& rows);

}  // namespace forage::client
