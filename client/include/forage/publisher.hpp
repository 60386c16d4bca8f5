#pragma once

#include <memory>
#include <string_view>

#include "forage/database.hpp"
#include "forage/service.hpp"

namespace forage {

namespace client {
class Outlet;
}

/// Writes to the log that replicas follow, and refuses every other operation. A write is one
/// message, and so is atomic; its Written::position is what a query gives as `after`. An import is
/// checked whole before any of it is published, but replicas apply it a message at a time.
class Publisher final : public Service {
 public:
  /// `nats://HOST/STREAM`. The first write creates a stream that is missing.
  static Result<Publisher> connect(std::string_view url, Progress progress = {});

  Publisher(Publisher&& other) noexcept;
  Publisher& operator=(Publisher&& other) noexcept;
  ~Publisher() override;

  Result<Answer> run(const Request& request) override;
  Result<Imported> import(const Import& request, RowSource& rows) override;

 private:
  Publisher(std::unique_ptr<client::Outlet> outlet, Progress progress);

  std::unique_ptr<client::Outlet> outlet_;
  Progress progress_;
};

}  // namespace forage
