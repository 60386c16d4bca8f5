#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "forage/specimens.hpp"

namespace forage::knn {
class Page;
}

namespace forage::collections {

/// Decoded pages, within a fixed number of bytes. Writers never touch it: a reader compares a
/// page's revision with the stored one. Safe to share between threads.
///
/// Every search reads all of a collection in order, so evicting its oldest page would always evict
/// the next one needed. A collection that does not fit keeps the pages it has instead.
class PageCache {
 public:
  struct Key {
    std::uint32_t collection;
    std::optional<Metric> metric;
    std::uint32_t page;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  /// A page as it was from one revision of its collection to another.
  struct Entry {
    std::shared_ptr<const knn::Page> page;
    std::uint64_t changed = 0;
    std::uint64_t confirmed = 0;
    std::size_t bytes = 0;
  };

  explicit PageCache(std::uint64_t capacity_bytes) : capacity_bytes_(capacity_bytes) {}

  /// Its page is null if none is kept.
  [[nodiscard]] Entry find(const Key& key) const;

  /// Keeps the entry if it is the latest and there is room.
  void offer(const Key& key, Entry entry);

 private:
  bool evict_other_than(const Key& key);

  std::uint64_t capacity_bytes_;
  mutable std::mutex mutex_;
  std::map<Key, Entry> entries_;
  std::uint64_t bytes_ = 0;
};

}  // namespace forage::collections
