#pragma once

#include <cstdint>

namespace forage::storage {

/// How the one memory setting is shared out.
struct Budget {
  std::uint64_t total_bytes = 0;

  /// A quarter of the machine's memory, or of the container's if that is less.
  [[nodiscard]] static Budget for_this_machine();

  /// Decoded rows, names and samplers.
  [[nodiscard]] std::uint64_t row_cache_bytes() const { return total_bytes / 16 * 6; }
  /// Decoded specimens.
  [[nodiscard]] std::uint64_t page_cache_bytes() const { return total_bytes / 16 * 2; }
  /// For one graph's table from text to number.
  [[nodiscard]] std::uint64_t id_cache_bytes() const { return total_bytes / 16; }
  /// The block cache, with the indexes, filters and memtables that are charged to it.
  [[nodiscard]] std::uint64_t rocksdb_bytes() const { return total_bytes / 4; }
  /// What a transaction may sort and buffer in memory before it turns to files.
  [[nodiscard]] std::uint64_t transaction_bytes() const { return total_bytes / 16 * 3; }
};

}  // namespace forage::storage
