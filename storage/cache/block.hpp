#pragma once

#include <cstdint>
#include <memory>
#include <ranges>
#include <span>
#include <string_view>

#include "storage/cache/cached.hpp"
#include "storage/format/block.hpp"

namespace forage::storage {

/// How much a like counts in a neighbourhood: 1 for weight 1, and little more for a binge. It is a
/// whole number of grains, so a sum in double precision is exact, however a row is cut into blocks.
[[nodiscard]] float strength(double weight);

/// A stored block, with its likes decoded into arrays for the algorithms to run over.
class Block final : public Cached {
 public:
  /// `edges` are what `encoded` holds.
  [[nodiscard]] static std::unique_ptr<Block> make(Relation relation, std::span<const Edge> edges,
                                                   std::string_view encoded);
  [[nodiscard]] static std::unique_ptr<Block> empty();

  [[nodiscard]] Handle handle() const { return {this, likes_}; }
  [[nodiscard]] BlockCounts counts() const { return {.likes = likes_, .edges = edges_}; }

  /// The liked neighbours, ascending. Taking the address reads nothing.
  [[nodiscard]] const NodeId* first_like() const { return trailing<NodeId>(this); }
  [[nodiscard]] static const NodeId* first_like(Handle block) {
    return reinterpret_cast<const NodeId*>(block.as<const Cached>()) +
           sizeof(Block) / sizeof(NodeId);
  }
  template <class Id>
  [[nodiscard]] auto likes() const {
    return std::span(first_like(), likes_) | std::views::transform([](NodeId n) { return Id{n}; });
  }

  /// Parallel to likes(), in a user's row of items; empty if all are 1, and in other rows.
  [[nodiscard]] std::span<const float> weights() const { return {reals(), weighted_}; }
  [[nodiscard]] std::span<const float> strengths() const {
    return {reals() + weighted_, weighted_};
  }
  [[nodiscard]] double total_strength() const { return total_strength_; }

  /// For decode_block(), which also gives dislikes, exact weights and times.
  [[nodiscard]] std::string_view encoded() const {
    return {reinterpret_cast<const char*>(reals() + 2UZ * weighted_), encoded_bytes_};
  }

 private:
  [[nodiscard]] const float* reals() const { return trailing<float>(this) + likes_; }

  double total_strength_ = 0;
  std::uint16_t encoded_bytes_ = 0;
  std::uint8_t likes_ = 0;
  std::uint8_t edges_ = 0;
  std::uint8_t weighted_ = 0;
};

}  // namespace forage::storage
