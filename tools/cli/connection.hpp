#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "forage/database.hpp"
#include "tools/cli/command.hpp"

namespace forage::cli {

[[nodiscard]] std::vector<Flag> connection_flags();

/// The DB of a command line. It is opened when first needed, with no more access than is needed.
class Connection {
 public:
  Connection(const Arguments& arguments, Progress progress);

  /// Reopens it, if it is open with less access.
  Service& open(Access access);

  Result<Answer> run(const Request& request);

  /// Answers requests in order. Writes that follow one another share a sync.
  void run_each(std::vector<Request> requests,
                const std::function<void(const Result<Answer>&)>& deliver);

  /// Removes the database again, if this command made it and it holds nothing.
  void discard_if_new();

 private:
  std::string target_;
  Options options_;
  Arguments arguments_;
  std::unique_ptr<Service> service_;
  bool made_directory_ = false;
  bool made_database_ = false;
};

}  // namespace forage::cli
