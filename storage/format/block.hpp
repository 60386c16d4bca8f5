#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "storage/format/bytes.hpp"
#include "storage/ids.hpp"

namespace forage::storage {

/// Unix seconds. An edge without a time has one before any other, so "latest" needs no exception.
using Seconds = std::int64_t;
inline constexpr Seconds undated = -(Seconds{1} << 37);

struct Edge {
  NodeId neighbor = 0;
  double weight = 1;
  Seconds time = undated;

  /// Only likes are walked, and counted in a degree.
  [[nodiscard]] bool liked() const { return weight > 0; }
  friend bool operator==(const Edge&, const Edge&) = default;
};

/// A row is stored in blocks of at most this many edges, so a write to a hub rewrites only one.
inline constexpr std::size_t block_capacity = 128;

/// Replaces the content of `out` with `edges`, which ascend by neighbour. `split` says that their
/// row has other blocks.
void encode_block(std::span<const Edge> edges, bool split, Encoder& out);

/// Appends a block's edges to `edges`.
void decode_block(std::string_view block, std::vector<Edge>& edges);

[[nodiscard]] bool is_split(std::string_view block);

/// A block's entry in `samplers`. A row's entries together say which block holds its nth like.
struct BlockCounts {
  std::uint32_t likes = 0;
  std::uint32_t edges = 0;

  [[nodiscard]] static BlockCounts of(std::span<const Edge> block);
  [[nodiscard]] static BlockCounts decode(std::string_view bytes);
  [[nodiscard]] Encoder encode() const;
};

}  // namespace forage::storage
