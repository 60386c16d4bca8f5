#include "storage/cache/block.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace forage::storage {

float strength(double weight) {
  constexpr double grains = 1 << 28;
  const auto whole = static_cast<std::int64_t>(std::log2(1 + weight) * grains);
  return static_cast<float>(static_cast<double>(std::max<std::int64_t>(whole, 1)) / grains);
}

std::unique_ptr<Block> Block::make(Relation relation, std::span<const Edge> edges,
                                   std::string_view encoded) {
  const BlockCounts counts = BlockCounts::of(edges);
  const bool has_weights =
      relation == Relation::user_items &&
      std::ranges::any_of(edges, [](const Edge& edge) { return edge.liked() && edge.weight != 1; });
  const std::size_t weighted = has_weights ? counts.likes : 0;

  auto block = Cached::make<Block>(counts.likes * sizeof(NodeId) + 2 * weighted * sizeof(float) +
                                   encoded.size());
  block->likes_ = counts.likes;
  block->edges_ = counts.edges;
  block->weighted_ = weighted;
  block->encoded_bytes_ = encoded.size();
  block->total_strength_ = has_weights ? 0 : counts.likes;

  auto* like = trailing<NodeId>(block.get());
  auto* weight = trailing<float>(block.get()) + counts.likes;
  auto* strengths = weight + weighted;
  encoded.copy(reinterpret_cast<char*>(strengths + weighted), encoded.size());
  for (const Edge& edge : edges) {
    if (!edge.liked()) continue;
    *like++ = edge.neighbor;
    if (!has_weights) continue;
    *weight++ = std::max(static_cast<float>(edge.weight), std::numeric_limits<float>::min());
    block->total_strength_ += * strengths++ = strength(edge.weight);
  }
  return block;
}

std::unique_ptr<Block> Block::empty() {
  Encoder encoder;
  encode_block({}, /*split=*/false, encoder);
  return make(Relation{}, {}, encoder.bytes());
}

}  // namespace forage::storage
