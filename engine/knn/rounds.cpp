#include "engine/knn/rounds.hpp"

#include <algorithm>
#include <utility>

#include "engine/parallel.hpp"
#include "engine/validation.hpp"
#include "forage/limits.hpp"
#include "storage/failure.hpp"

namespace forage::knn {

void validate(const Balance& balance) {
  validate_at_most("balanced", balance.rounds, limits::rounds);
  if (balance.sample_size == 0U) fail(Code::invalid, "sample_size must be 1 or more");
  if (balance.sample_size && balance.rounds == 0) {
    fail(Code::invalid, "sample_size needs balanced, the number of rounds");
  }
}

Rounds::Rounds(const Census& census, const Balance& balance, unsigned threads)
    : left_out_(balance.left_out), ever_drawn_(census.voters.size()) {
  validate_at_most("balanced × specimens", balance.rounds * census.voters.size(),
                   limits::round_draws);
  choose_sample_size(census, balance);
  drawn_.resize(balance.rounds);
  parallel_for(balance.rounds, threads,
               [&](std::size_t round, unsigned) { drawn_[round] = draw(census, round); });

  for (Slot slot = 0; slot < ever_drawn_.size(); ++slot) {
    ever_drawn_[slot] = drawn_.empty()
                            ? census.voters[slot].label != no_label
                            : std::ranges::any_of(drawn_, [&](auto& drawn) { return drawn[slot]; });
  }
  if (drawn_.empty()) drawn_.push_back(ever_drawn_);
  specimens_ = static_cast<std::size_t>(std::ranges::count(drawn_.front(), true));
}

void Rounds::choose_sample_size(const Census& census, const Balance& balance) {
  for (Label label = 0; label < census.members.size(); ++label) {
    const bool loses_one = left_out_ != unstored && census.voters[left_out_].label == label;
    const std::size_t size = census.members[label].size() - (loses_one ? 1 : 0);
    if (size > 0 && (smallest_ == no_label || size < sample_size_)) {
      smallest_ = label;
      sample_size_ = size;
    }
  }
  if (smallest_ == no_label) fail_without_voters();
  if (balance.sample_size > sample_size_) {
    fail(Code::invalid, "sample_size is {}, but {} has only {} to draw from", *balance.sample_size,
         quote(census.labels.names()[smallest_]), sample_size_);
  }
  sample_size_ = balance.sample_size.value_or(sample_size_);
}

/// Each specimen gets a ticket, and the lowest of each label are drawn.
std::vector<bool> Rounds::draw(const Census& census, std::size_t round) const {
  std::vector<bool> drawn(census.voters.size());
  std::vector<std::pair<Lot, Slot>> tickets;
  for (const auto& members : census.members) {
    tickets.clear();
    for (const Slot slot : members) {
      if (slot != left_out_) tickets.emplace_back(mix(census.voters[slot].lot, round), slot);
    }
    if (tickets.empty()) continue;
    std::ranges::nth_element(tickets, tickets.begin() + static_cast<std::ptrdiff_t>(sample_size_));
    for (const auto& [ticket, slot] : std::span(tickets).first(sample_size_)) drawn[slot] = true;
  }
  return drawn;
}

void Rounds::select(std::size_t round, std::span<const Candidate> sorted, std::size_t k,
                    std::vector<Candidate>& drawn) const {
  drawn.clear();
  for (const Candidate& candidate : sorted) {
    if (drawn.size() >= k && candidate.distance > drawn.back().distance) break;
    if (drawn_[round][candidate.index]) drawn.push_back(candidate);
  }
}

void Rounds::search(const Space& space, std::span<const Query> queries, std::size_t k,
                    const Admit& admit, const Found& found) const {
  const auto deep_enough = [&](const Query& query, std::span<const Candidate> sorted) {
    std::vector<Candidate> drawn;
    for (std::size_t round = 0; round < count(); ++round) {
      if (!involves(round, query)) continue;
      select(round, sorted, k, drawn);
      if (drawn.size() < k) return false;
    }
    return true;
  };

  // Deep enough for most queries. The rest go again, deeper.
  const auto candidates = static_cast<std::size_t>(std::ranges::count(ever_drawn_, true));
  std::size_t depth = candidates == specimens_ ? k : (2 * k + 16) * candidates / specimens_;
  for (auto pending = each_of(queries); !pending.empty(); depth *= 4) {
    std::vector<std::vector<const Query*>> shallow(thread_count(space.threads));
    knn::search(space, pending, depth, admit,
                [&](const Query& query, std::span<const Candidate> sorted, unsigned worker) {
                  if (sorted.size() < depth || deep_enough(query, sorted)) {
                    found(query, sorted, worker);
                  } else {
                    shallow[worker].push_back(&query);
                  }
                });
    pending.clear();
    for (const auto& some : shallow) pending.append_range(some);
  }
}

}  // namespace forage::knn
