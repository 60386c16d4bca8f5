#include "engine/writer.hpp"

#include <algorithm>
#include <map>

#include "engine/collections/collection_writer.hpp"
#include "engine/engine.hpp"
#include "engine/graph/drafting.hpp"
#include "engine/validation.hpp"
#include "storage/transaction.hpp"

namespace forage {
namespace {

bool is_expiry(const Batch& batch) {
  return !batch.changes.empty() && std::holds_alternative<Expire>(batch.changes.front());
}

/// What these do, or whether they are valid, would depend on the batches around them.
bool must_go_alone(const Batch& batch) {
  return is_expiry(batch) || std::ranges::any_of(batch.changes, [](const Change& change) {
           const auto* put = std::get_if<Put>(&change);
           return put != nullptr && !put->distances.empty();
         });
}

/// Whether an error is the disk's, and not the fault of any one batch.
bool is_of_the_disk(const Error& error) {
  return error.code == Code::io || error.code == Code::corrupt || error.code == Code::busy;
}

}  // namespace

std::vector<Result<Written>> Writer::write(std::span<const Batch> batches) {
  std::vector<Result<Written>> results(batches.size());
  std::vector<Job> jobs;
  for (const auto [batch, result] : std::views::zip(batches, results)) {
    result = attempt([&] {
      validate(batch);
      jobs.push_back({&batch, &result});
      return Written{};
    });
  }

  std::unique_lock lock(mutex_);
  waiting_.append_range(jobs);
  const std::uint64_t own_round = rounds_ended_ + (is_round_under_way_ ? 2 : 1);
  round_ended_.wait(lock, [&] { return rounds_ended_ >= own_round || !is_round_under_way_; });
  if (rounds_ended_ >= own_round) return results;

  is_round_under_way_ = true;
  jobs = std::exchange(waiting_, {});
  lock.unlock();
  carry_out(jobs);
  lock.lock();
  is_round_under_way_ = false;
  ++rounds_ended_;
  round_ended_.notify_all();
  return results;
}

void Writer::carry_out(std::span<const Job> jobs) {
  // After a group is refused, this many of the next jobs go alone, to find whose fault it was.
  std::size_t alone = 0;
  while (!jobs.empty()) {
    const Batch& first = *jobs.front().batch;
    if (must_go_alone(first)) alone = std::max(alone, 1UZ);
    std::size_t size = 1;
    constexpr std::size_t most_changes = 8192;
    for (std::size_t changes = first.changes.size(); alone == 0 && size < jobs.size(); ++size) {
      const Batch& next = *jobs[size].batch;
      changes += next.changes.size();
      if (changes > most_changes || next.graph != first.graph) break;
      if (next.collection != first.collection || must_go_alone(next)) break;
    }

    if (const auto committed = attempt([&] { commit(jobs.first(size)); }); !committed) {
      if (is_of_the_disk(committed.error())) {
        size = jobs.size();
      } else if (size > 1) {
        alone = size;
        continue;
      }
      for (const Job& job : jobs.first(size)) *job.result = std::unexpected(committed.error());
    }
    alone -= std::min(alone, size);
    jobs = jobs.subspan(size);
  }
}

void Writer::commit(std::span<const Job> group) {
  storage::Store& store = engine_.store;
  storage::Transaction transaction(store);
  storage::Draft draft(store.fingerprinter(), store.directory());
  collections::SpecimenDraft specimens(store.directory());
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());

  bool changes_graph = false;
  std::map<std::string_view, std::optional<std::uint64_t>> sequences;
  for (const auto& [batch, result] : group) {
    *result = Written{};
    if (batch->source) {
      const auto [entry, is_new] = sequences.try_emplace(*batch->source);
      if (is_new) entry->second = store.sequence(*batch->source);
      if (batch->sequence <= entry->second) continue;
      entry->second = batch->sequence;
      transaction.set_sequence(*batch->source, *batch->sequence);
    }
    for (const Change& change : batch->changes) {
      changes_graph |= draft_change(change, now, draft);
      specimens.add(change);
    }
    (*result)->applied = batch->changes.size();
  }

  const Batch& first = *group.front().batch;
  collections::write_collection(store, transaction, first.collection, specimens);
  if (changes_graph) {
    const auto& edges = transaction.graph(first.graph).edges[storage::Relation::user_items];
    const std::uint64_t edges_before = edges;
    transaction.apply(first.graph, draft, storage::Overlap::accumulate);
    if (is_expiry(first)) (*group.front().result)->expired = edges_before - edges;
  }
  transaction.commit();
}

}  // namespace forage
