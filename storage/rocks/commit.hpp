#pragma once

#include <memory>
#include <string_view>

#include "storage/format/keys.hpp"

namespace forage::storage {

struct Rocks;

/// Keys and values that land together or not at all, in bounded memory however many they are: a
/// small commit is one record of the write-ahead log, and a large one turns into sorted files.
///
/// So that it can, each key must come after the previous one of its family; only `meta` takes keys
/// in any order. One commit may be open at a time.
class Commit {
 public:
  explicit Commit(const Rocks& rocks);
  ~Commit();

  void put(Family family, std::string_view key, std::string_view value);
  void erase(Family family, std::string_view key);

  /// Only in a commit that stays small.
  void erase_prefix(Family family, std::string_view prefix);

  /// Whether it has turned into files.
  [[nodiscard]] bool is_bulk() const;

  /// If this fails, the commit may have landed all the same.
  void land();

 private:
  class Pending;
  std::unique_ptr<Pending> pending_;
};

}  // namespace forage::storage
