#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <future>
#include <queue>
#include <vector>

#include "storage/write/spool.hpp"

namespace forage::storage {

/// Sorts any number of records by their key(), stably, within a fixed amount of memory.
template <class Record>
class Sorter {
 public:
  Sorter(const std::filesystem::path& directory, std::uint64_t memory_bytes)
      // One run fills while another is sorted, which takes half as much again. Beyond the cap,
      // sorting only misses the cache more.
      : run_size_(std::clamp<std::uint64_t>(memory_bytes / sizeof(Record) * 2 / 5, 1024, 1 << 20)),
        runs_(directory) {}

  void push(const Record& record) {
    if (buffer_.size() == run_size_) spill();
    if (buffer_.size() == buffer_.capacity()) {
      buffer_.reserve(std::min(run_size_, 4 * buffer_.size() + 16));
    }
    buffer_.push_back(record);
    ++size_;
  }

  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// Visits the records in order, once.
  void drain(auto visit) {
    if (!spilling_.valid()) {
      sort(buffer_);
      for (const Record& record : std::exchange(buffer_, {})) visit(record);
    } else {
      spill();
      spilling_.get();
      buffer_ = std::vector<Record>();
      full_ = std::vector<Record>();
      merge_runs(visit);
    }
  }

 private:
  using SortKey = decltype(std::declval<Record>().key());

  static void sort(std::vector<Record>& records) {
    const auto key = [](const Record& record) { return record.key(); };
    if (!std::ranges::is_sorted(records, {}, key)) std::ranges::stable_sort(records, {}, key);
  }

  void spill() {
    if (spilling_.valid()) spilling_.get();
    buffer_.swap(full_);
    buffer_.clear();
    spilling_ = std::async(std::launch::async, [this] {
      sort(full_);
      for (const Record& record : full_) runs_.push(record);
      run_ends_.push_back(runs_.size());
    });
  }

  void merge_runs(auto& visit) {
    const std::size_t stride = std::clamp(run_size_ / run_ends_.size(), 64UZ, 4096UZ);
    std::vector<Spool::Reader> runs;
    std::vector<Record> heads;
    // The earlier run wins a tie, which keeps the sort stable.
    using Entry = std::pair<SortKey, std::size_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    for (std::uint64_t begin = 0; const std::uint64_t end : run_ends_) {
      runs.emplace_back(runs_, std::exchange(begin, end), end, stride * sizeof(Record));
      heads.push_back(runs.back().pop<Record>());
      queue.emplace(heads.back().key(), heads.size() - 1);
    }
    while (!queue.empty()) {
      const std::size_t run = queue.top().second;
      queue.pop();
      visit(heads[run]);
      if (runs[run].done()) continue;
      heads[run] = runs[run].pop<Record>();
      queue.emplace(heads[run].key(), run);
    }
  }

  std::size_t run_size_;
  std::vector<Record> buffer_;
  std::uint64_t size_ = 0;

  // These belong to the spilling thread while it runs, and outlive it.
  std::vector<Record> full_;
  Spool runs_;
  std::vector<std::uint64_t> run_ends_;
  std::future<void> spilling_;
};

}  // namespace forage::storage
