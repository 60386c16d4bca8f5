#include "forage/publisher.hpp"

#include <thread>

#include "client/outlet.hpp"
#include "client/source.hpp"
#include "engine/json/codec.hpp"
#include "storage/failure.hpp"

namespace forage {
namespace client {
namespace {

/// Long enough for a cluster to elect a new leader.
constexpr std::chrono::seconds patience{30};

auto persistently(const auto& step) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (;;) {
    auto result = attempt(step);
    if (result || result.error().code != Code::unavailable ||
        std::chrono::steady_clock::now() > deadline) {
      return value_or_fail(std::move(result));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{100});
  }
}

}  // namespace

Outlet::Outlet(std::unique_ptr<net::Log> log) : log_(std::move(log)), source_(random_source()) {
  log_->connect();
}

net::LogExtent Outlet::prepare() {
  const std::scoped_lock lock(mutex_);
  return refresh();
}

net::LogExtent Outlet::refresh() {
  extent_ = persistently([&] {
    if (const auto extent = log_->extent()) return *extent;
    log_->create();
    if (const auto extent = log_->extent()) return *extent;
    fail(Code::unavailable, "{} was created but has not appeared", log_->name());
  });
  return *extent_;
}

std::uint64_t Outlet::publish(Batch batch) {
  net::validate_for_log(batch);
  const std::scoped_lock lock(mutex_);
  if (!batch.source) {
    batch.source = source_;
    batch.sequence = ++sequence_;
  }
  const std::string text = json::write(Request{std::move(batch)});
  const std::size_t most = (extent_ ? *extent_ : refresh()).message_bytes;
  if (text.size() > most) {
    fail(Code::too_large, "this write takes {} bytes and {} takes {} a message; send it in parts",
         text.size(), log_->name(), most);
  }
  return persistently([&] { return log_->append(text); });
}

}  // namespace client

Result<Publisher> Publisher::connect(std::string_view url, Progress progress) {
  return attempt([&] {
    return Publisher(std::make_unique<client::Outlet>(net::open_log(url)), std::move(progress));
  });
}

Publisher::Publisher(std::unique_ptr<client::Outlet> outlet, Progress progress)
    : outlet_(std::move(outlet)), progress_(std::move(progress)) {}
Publisher::Publisher(Publisher&&) noexcept = default;
Publisher& Publisher::operator=(Publisher&&) noexcept = default;
Publisher::~Publisher() = default;

Result<Answer> Publisher::run(const Request& request) {
  return attempt([&] -> Answer {
    const auto* const batch = std::get_if<Batch>(&request);
    if (batch == nullptr) {
      fail(Code::invalid,
           "a log takes only writes and imports; ask a replica at its tcp:// address");
    }
    return Written{.applied = batch->changes.size(), .position = outlet_->publish(*batch)};
  });
}

Result<Imported> Publisher::import(const Import& request, RowSource& rows) {
  return attempt([&] { return client::publish_rows(*outlet_, request, rows, progress_); });
}

}  // namespace forage
