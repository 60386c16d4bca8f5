#include "net/server/dispatcher.hpp"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <array>

#include "storage/failure.hpp"

namespace forage::net {
namespace {

constexpr std::chrono::seconds default_log_wait{5};
constexpr std::chrono::minutes longest_log_wait{5};
constexpr std::uint64_t ready_lag = 1000;

/// Comparing digests hides even the token's length.
auto digest(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> bytes{};
  ::SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), bytes.data());
  return bytes;
}

std::filesystem::path confine(const std::filesystem::path& root, const std::string& directory) {
  if (!directory.empty() && !directory.contains('\0')) {
    // A `..` after a missing directory would hide the links that follow it, so those go first.
    const auto named = (root / directory).lexically_normal();
    std::error_code unresolved;
    auto resolved = std::filesystem::weakly_canonical(named, unresolved);
    const auto inside = resolved.lexically_relative(std::filesystem::weakly_canonical(root));
    if (!unresolved && !inside.empty() && *inside.begin() != "..") return resolved;
  }
  fail(Code::invalid, "{} is not within the daemon's --backup-dir; give a name such as nightly",
       quote(directory));
}

std::optional<std::uint64_t> take_after(Request& request) {
  return std::visit(
      [](auto& operation) -> std::optional<std::uint64_t> {
        if constexpr (requires { operation.after; }) return std::exchange(operation.after, {});
        return std::nullopt;
      },
      request);
}

}  // namespace

void Dispatcher::authorize(std::string_view token) const {
  if (!settings_.token) return;
  if (token.empty()) fail(Code::unauthorized, "this daemon wants the token in its --token-file");
  const auto given = digest(token);
  if (::CRYPTO_memcmp(given.data(), digest(*settings_.token).data(), given.size()) != 0) {
    fail(Code::unauthorized, "the token is not the one in the daemon's --token-file");
  }
}

Job Dispatcher::job(Request request, std::chrono::milliseconds timeout,
                    std::move_only_function<void(Answer)> reply) {
  const auto start = Clock::now();
  const bool timed = timeout.count() > 0;
  Job job{.lane = lane_of(request)};
  admit(request);
  if (const auto position = take_after(request)) {
    if (!log_) fail(Code::invalid, "after needs a replica, and this daemon follows no log");
    const auto wait =
        timed ? std::min<Clock::duration>(timeout, longest_log_wait) : default_log_wait;
    job.ready = [=, this] { return has_applied(*position, start + wait); };
  }

  const bool may_expire = timed && job.lane != Lane::query;
  job.work = [=, this, request = std::move(request), reply = std::move(reply)] mutable {
    if (may_expire && Clock::now() > start + timeout) {
      fail(Code::unavailable, "the deadline passed while the request waited its turn");
    }
    Answer answer = run(request);
    metrics_.count(request.index(), Clock::now() - start);
    reply(std::move(answer));
  };
  return job;
}

std::shared_ptr<Upload> Dispatcher::begin(Import request) {
  require_own_writes();
  auto upload = std::make_shared<Upload>();
  imports_.start([this, upload, request = std::move(request), start = Clock::now()] {
    auto result = service_.import(request, *upload);
    if (result) metrics_.count(Metrics::import_operation, Clock::now() - start);
    upload->conclude(std::move(result));
  });
  return upload;
}

Workers& Dispatcher::workers(Lane lane) {
  if (lane == Lane::write) return writes_;
  return lane == Lane::rows ? rows_ : slow_;
}

void Dispatcher::require_ready() const {
  if (!log_) return;
  const LogStatistics log = log_();
  if (log.stopped) fail(Code::unavailable, "{}", *log.stopped);
  if (log.lag > ready_lag) fail(Code::unavailable, "this replica is {} messages behind", log.lag);
}

std::string Dispatcher::metrics_text() { return metrics_.text(std::get<Statistics>(run(Stats{}))); }

void Dispatcher::admit(Request& request) const {
  if (std::holds_alternative<Batch>(request) || std::holds_alternative<Drop>(request) ||
      std::holds_alternative<Tune>(request)) {
    require_own_writes();
  } else if (auto* const backup = std::get_if<Backup>(&request)) {
    if (!settings_.backup_directory) {
      fail(Code::invalid, "this daemon makes no backups; start it with --backup-dir");
    }
    backup->directory = confine(*settings_.backup_directory, backup->directory);
  }
}

void Dispatcher::require_own_writes() const {
  if (log_) fail(Code::invalid, "a replica changes only through its log; publish to nats://…");
}

bool Dispatcher::has_applied(std::uint64_t position, Clock::time_point deadline) const {
  const LogStatistics log = log_();
  if (log.position < position && Clock::now() >= deadline) {
    fail(Code::unavailable, "this replica has applied its log up to {}, not yet {}{}", log.position,
         position, log.stopped ? ": " + *log.stopped : "");
  }
  return log.position >= position;
}

Answer Dispatcher::run(const Request& request) {
  Answer answer = value_or_fail(service_.run(request));
  if (auto* const statistics = std::get_if<Statistics>(&answer); statistics != nullptr && log_) {
    statistics->log = log_();
  }
  return answer;
}

}  // namespace forage::net
