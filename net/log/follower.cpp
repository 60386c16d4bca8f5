#include "net/log/follower.hpp"

#include <algorithm>
#include <condition_variable>

#include "engine/json/codec.hpp"
#include "storage/failure.hpp"

namespace forage::net {
namespace {

constexpr std::chrono::milliseconds retry_pause{250};

/// A server that has just been elected may describe the stream as it was a moment ago, so a log
/// must look wrong this many times before it is given up.
constexpr int confirmations = 4;

struct Diverged : Failure {
  explicit Diverged(const std::string& cause)
      : Failure({Code::corrupt, cause + "; restore this replica from a backup that fits the log"}) {
  }
};

/// The sequences of these sources are a replica's state. Each is stored with a batch, atomically.
std::string source_of(std::string_view fact) { return std::string(reserved_sources).append(fact); }

Batch bookmark(std::string_view fact, std::uint64_t value) {
  return {.source = source_of(fact), .sequence = value};
}

/// The write in a message, made the same for every replica that reads it.
Batch batch_in(const LogMessage& message) {
  auto batch = std::get<Batch>(value_or_fail(json::read_request(message.text, Batch::name)));
  validate_for_log(batch);
  for (Change& change : batch.changes) {
    if (auto* const add = std::get_if<Add>(&change)) add->time = add->time.value_or(message.time);
    if (auto* const set = std::get_if<Set>(&change)) set->time = set->time.value_or(message.time);
  }
  return batch;
}

/// Whether every replica refuses this write, as against this one failing to store it.
bool is_refusal(const Error& error) {
  return error.code == Code::invalid || error.code == Code::not_found ||
         error.code == Code::too_large;
}

void rest(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, retry_pause, [] { return false; });
}

}  // namespace

Follower::Follower(Database& database, std::unique_ptr<Log> log, Warn warn)
    : database_(database), log_(std::move(log)), warn_(std::move(warn)) {
  resume();
  statistics_.stopped = "not yet connected to " + log_->name();
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

LogStatistics Follower::statistics() const {
  const std::scoped_lock lock(mutex_);
  return statistics_;
}

void Follower::run(const std::stop_token& stop) {
  std::string last_trouble;
  for (int doubts = 0; !stop.stop_requested(); rest(stop)) {
    const std::uint64_t start = position_;
    try {
      follow(stop);
    } catch (const Diverged& diverged) {
      doubts = position_ == start ? doubts + 1 : 1;
      if (doubts < confirmations) continue;
      warn_("stopped following: " + diverged.error().message);
      report([&](LogStatistics& log) {
        log.connected = false;
        log.stopped = diverged.what();
      });
      return;
    } catch (const std::exception&) {
      const Error trouble = current_error();
      if (statistics().connected) doubts = 0;
      if (statistics().connected || trouble.message != last_trouble) {
        warn_(trouble.message + "; trying again");
      }
      last_trouble = trouble.message;
      // An outage of the log leaves every replica equally stale, so it makes none of them unready.
      const bool outage = trouble.code == Code::unavailable && !statistics().stopped;
      report([&](LogStatistics& log) {
        log.connected = false;
        if (!outage) log.stopped = trouble.message;
      });
    }
  }
}

void Follower::follow(const std::stop_token& stop) {
  resume();
  verify(log_->extent());
  log_->seek(position_ + 1);
  verify(log_->extent());  // It may have been made anew between the two.
  report([](LogStatistics& log) {
    log.connected = true;
    log.stopped.reset();
  });

  while (!stop.stop_requested()) {
    auto messages = log_->read();
    std::erase_if(messages, [&](const LogMessage& old) { return old.position <= position_; });
    const auto gap = std::ranges::find_if(messages, [&](const LogMessage& message) {
      return message.position !=
             position_ + 1 + static_cast<std::size_t>(&message - messages.data());
    });
    apply({messages.begin(), gap});
    if (gap != messages.end()) diverge_at_gap(gap->position);
  }
}

/// A write that failed may have landed, so only the database knows the position.
void Follower::resume() {
  position_ = value_or_fail(database_.sequence(source_of("position"))).value_or(0);
  invalid_ = value_or_fail(database_.sequence(source_of("invalid"))).value_or(0);
  report();
}

void Follower::verify(const std::optional<LogExtent>& extent) {
  if (!extent) fail(Code::not_found, "{} does not exist; a first write creates it", log_->name());
  last_ = extent->last;

  const auto created_ns = value_or_fail(database_.sequence(source_of("created")));
  if (position_ > 0 && created_ns != extent->created_ns) {
    throw Diverged(log_->name() +
                   " was recreated, or is not the stream that this replica followed");
  }
  if (extent->last < position_) {
    throw Diverged(std::format("{} ends at message {}, but this replica has applied {}",
                               log_->name(), extent->last, position_));
  }
  if (extent->first > position_ + 1) diverge_at_gap(extent->first);
  created_ns_ = extent->created_ns;
}

void Follower::diverge_at_gap(std::uint64_t next) const {
  throw Diverged(std::format("{} has a gap: messages {} to {} are gone", log_->name(),
                             position_ + 1, next - 1));
}

void Follower::apply(std::span<const LogMessage> messages) {
  if (messages.empty()) return;
  last_ = std::max(last_, messages.back().position + messages.back().following);

  std::vector<Batch> batches;
  std::vector<std::uint64_t> positions;
  std::uint64_t invalid = invalid_;
  const auto step_over = [&](std::uint64_t position, const Error& error) {
    warn_(std::format("stepped over message {}: {}", position, error.message));
    return bookmark("invalid", ++invalid);
  };

  if (position_ == 0) batches.push_back(bookmark("created", created_ns_));
  for (const LogMessage& message : messages) {
    auto batch = attempt([&] { return batch_in(message); });
    batches.push_back(batch ? *std::move(batch) : step_over(message.position, batch.error()));
    // A batch with a source of its own is harmless to replay, so its position can follow it.
    // In the same graph, the two share a sync.
    if (batches.back().source) batches.push_back({.graph = batches.back().graph});
    batches.back().source = source_of("position");
    batches.back().sequence = message.position;
    positions.resize(batches.size(), message.position);
  }

  std::vector<Batch> refusals;
  for (std::size_t index = 0; const auto& result : database_.write_each(batches)) {
    if (!result && !is_refusal(result.error())) throw Failure(result.error());
    if (!result) refusals.push_back(step_over(positions[index], result.error()));
    ++index;
  }
  if (!refusals.empty()) {
    refusals.push_back(bookmark("position", messages.back().position));
    for (const auto& result : database_.write_each(refusals)) value_or_fail(result);
  }

  position_ = messages.back().position;
  invalid_ = invalid;
  report();
}

void Follower::report(const std::function<void(LogStatistics&)>& change) {
  const std::scoped_lock lock(mutex_);
  statistics_.position = position_;
  statistics_.lag = std::max(last_, position_) - position_;
  statistics_.invalid = invalid_;
  if (change) change(statistics_);
}

}  // namespace forage::net
