#include "client/caller.hpp"

#include <thread>

#include "client/source.hpp"
#include "net/lane.hpp"

namespace forage::client {
namespace {

using namespace std::chrono_literals;

/// What is sent before any answer is read. It fits a socket's buffers, so the daemon and the client
/// never both wait to send.
constexpr std::size_t pipeline_bytes = 16 << 10;

/// The daemon's own account of a passed deadline says more than ours, so it gets time to arrive.
constexpr auto courtesy = 100ms;

Clock::time_point after(Clock::time_point start, std::optional<std::chrono::milliseconds> timeout) {
  constexpr std::chrono::milliseconds forever = std::chrono::years{10};
  return start + std::min(timeout.value_or(forever), forever);
}

/// The one request that is unsafe to repeat.
bool is_drop(const Request& request) { return std::holds_alternative<Drop>(request); }

bool numbered_here(const Request& request) {
  const auto* const batch = std::get_if<Batch>(&request);
  return batch != nullptr && !batch->source && !batch->sequence;
}

/// Sends rows in as many frames as they need, and returns how many.
std::size_t queue_rows(Link& link, std::span<const Change> rows) {
  const auto queued = attempt([&] { link.queue(net::ImportRows{{rows.begin(), rows.end()}}); });
  if (queued) return 1;
  if (rows.size() == 1) throw Failure(queued.error());
  const std::size_t frames = queue_rows(link, rows.first(rows.size() / 2));
  return frames + queue_rows(link, rows.subspan(rows.size() / 2));
}

}  // namespace

Caller::Caller(const Destination& destination, const ClientOptions& options)
    : destination_(destination), options_(options), source_(random_source()) {}

void Caller::connect() { link_.emplace(destination_, after(Clock::now(), options_.timeout)); }

std::vector<Result<Answer>> Caller::run_each(std::span<const Request> requests) {
  std::vector<Result<Answer>> answers;
  answers.reserve(requests.size());
  try {
    while (answers.size() < requests.size()) persist(requests, answers);
  } catch (const std::exception&) {
    link_.reset();
    ++sequence_;  // The write in flight may yet land, and the next must not pass for it.
    answers.resize(requests.size(), std::unexpected(current_error()));
  }
  return answers;
}

void Caller::persist(std::span<const Request> requests, std::vector<Result<Answer>>& answers) {
  const auto start = Clock::now();
  const std::size_t first = answers.size();
  if (is_drop(requests[first])) {
    connect();  // A kept connection may have gone stale.
    exchange(requests.subspan(first), start, answers);
    return;
  }

  std::optional<Error> lost;
  for (auto pause = 0ms; answers.size() == first; pause = std::min(2 * pause + 5ms, 500ms)) {
    if (lost && Clock::now() + pause >= after(start, options_.timeout)) throw Failure(*lost);
    std::this_thread::sleep_for(pause);
    try {
      if (!link_) link_.emplace(destination_, after(start, options_.timeout));
      exchange(requests.subspan(first), start, answers);
      // `busy` would tell the caller that nothing happened, which an earlier attempt puts in doubt.
      if (lost && !answers[first] && answers[first].error().code == Code::busy) {
        answers[first].error().code = Code::unavailable;
      }
    } catch (const Disconnected& failure) {
      link_.reset();
      lost = failure.error();
    } catch (const Failure& failure) {
      if (!lost || failure.error().code != Code::busy) throw;
      link_.reset();
    }
  }
}

void Caller::exchange(std::span<const Request> requests, Clock::time_point start,
                      std::vector<Result<Answer>>& answers) {
  std::size_t count = 0;
  for (const Request& request : requests) {
    // A source has one write in flight.
    const bool alone = is_drop(request) || std::holds_alternative<Batch>(request);
    if (count > 0 && alone) break;
    const auto queued = attempt([&] { return queue(request, deadline(request, start)); });
    if (!queued && count == 0) {
      answers.emplace_back(std::unexpect, queued.error());
      return;
    }
    if (!queued.value_or(false)) break;
    ++count;
    if (alone) break;
  }

  link_->flush(deadline(requests.front(), start));
  for (const Request& request : requests.first(count)) {
    answers.push_back(receive(request, deadline(request, start) + courtesy));
    start = Clock::now();
  }
}

bool Caller::queue(const Request& request, Clock::time_point deadline) {
  net::Call::Body body = request;
  if (numbered_here(request)) {
    auto& batch = std::get<Batch>(std::get<Request>(body));
    batch.source = source_;
    batch.sequence = sequence_;
  }
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  return link_->queue(std::move(body), std::max(left, 1ms), pipeline_bytes);
}

Result<Answer> Caller::receive(const Request& request, Clock::time_point deadline) {
  net::Reply::Body reply = link_->receive(deadline);
  if (numbered_here(request)) ++sequence_;
  if (auto* const error = std::get_if<Error>(&reply)) return std::unexpected(std::move(*error));

  auto& answer = std::get<Answer>(reply);
  if (answer.index() != request.index()) fail(Code::io, "the daemon answered another operation");
  // If the daemon ignored this write, an earlier attempt had landed.
  if (numbered_here(request) && std::get<Written>(answer).applied == 0) {
    std::get<Written>(answer).applied = std::get<Batch>(request).changes.size();
  }
  return std::move(answer);
}

Clock::time_point Caller::deadline(const Request& request, Clock::time_point start) const {
  const bool slow = net::lane_of(request) == net::Lane::slow;
  return after(start, slow ? options_.long_timeout : options_.timeout);
}

Imported upload(const Destination& destination, const ClientOptions& options, const Import& request,
                RowSource& rows) {
  Link link(destination, after(Clock::now(), options.timeout));
  const auto deadline = [&] { return after(Clock::now(), options.long_timeout); };
  std::size_t unanswered = 1;
  const auto settle = [&] {
    for (; unanswered > 0; --unanswered) link.expect<net::Accepted>(deadline());
  };
  link.queue(request);
  link.flush(deadline());
  settle();

  // The next rows are read while the daemon takes the last.
  for (std::vector<Change> chunk; value_or_fail(rows.read(chunk));) {
    const std::size_t frames = queue_rows(link, chunk);
    settle();
    link.flush(deadline());
    unanswered = frames;
    if (options.progress) options.progress("sending", rows.progress());
  }
  settle();

  if (options.progress) options.progress("storing", std::nullopt);
  link.queue(net::ImportEnd{});
  link.flush(deadline());
  return link.expect<Imported>(deadline());
}

}  // namespace forage::client
