#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "storage/format/keys.hpp"

namespace rocksdb {
class Snapshot;
}

namespace forage::storage {

struct Rocks;

/// The keys and values at one moment. Safe to share between threads. Holding one keeps compaction
/// from erasing what it can see, so hold it for one piece of work.
class Snapshot {
 public:
  explicit Snapshot(const Rocks& rocks);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  [[nodiscard]] std::optional<std::string> get(Family family, std::string_view key) const;

  /// Calls `found` for each of `keys` that exists, in order and on this thread.
  using Found = std::function<void(std::size_t index, std::string_view value)>;
  void get_each(Family family, std::span<const Key> keys, const Found& found) const;

  /// Visits the keys that start with `prefix`, in order.
  void scan(Family family, std::string_view prefix,
            const std::function<void(std::string_view key, std::string_view value)>& visit) const;

  /// The same from the key `from` on, until `visit` returns false.
  void scan_from(
      Family family, std::string_view prefix, std::string_view from,
      const std::function<bool(std::string_view key, std::string_view value)>& visit) const;

  /// Whether no snapshot from before this one is still held.
  [[nodiscard]] bool is_oldest() const;

 private:
  const Rocks& rocks_;
  std::list<const rocksdb::Snapshot*>::iterator snapshot_;
};

}  // namespace forage::storage
