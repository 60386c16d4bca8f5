#include "engine/collections/page_cache.hpp"

namespace forage::collections {

PageCache::Entry PageCache::find(const Key& key) const {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(key);
  return found == entries_.end() ? Entry{} : found->second;
}

void PageCache::offer(const Key& key, Entry entry) {
  const std::scoped_lock lock(mutex_);
  if (const auto kept = entries_.find(key); kept != entries_.end()) {
    if (kept->second.confirmed >= entry.confirmed) return;
    bytes_ -= kept->second.bytes;
    entries_.erase(kept);
  }
  while (bytes_ + entry.bytes > capacity_bytes_) {
    if (!evict_other_than(key)) return;
  }
  bytes_ += entry.bytes;
  entries_.emplace(key, std::move(entry));
}

/// The pages of one collection and metric lie together, so any other is found at one end.
bool PageCache::evict_other_than(const Key& key) {
  if (entries_.empty()) return false;
  const auto is_other = [&](const auto& entry) {
    return entry->first.collection != key.collection || entry->first.metric != key.metric;
  };
  const auto victim = is_other(entries_.begin()) ? entries_.begin() : std::prev(entries_.end());
  if (!is_other(victim)) return false;
  bytes_ -= victim->second.bytes;
  entries_.erase(victim);
  return true;
}

}  // namespace forage::collections
