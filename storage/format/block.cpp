#include "storage/format/block.hpp"

#include <algorithm>
#include <cmath>

namespace forage::storage {
namespace {

// A block starts with its edge count and these flags, in one varint.
constexpr std::uint64_t split_flag = 1;
constexpr std::uint64_t weights_flag = 2;
constexpr std::uint64_t times_flag = 4;
constexpr std::uint64_t stars_flag = 8;  ///< In place of `weights_flag`.
constexpr unsigned flag_bits = 4;

/// Star ratings are halves below 8, and two of them share a byte.
bool is_stars(const Edge& edge) {
  return edge.weight >= 0 && edge.weight < 8 &&
         static_cast<int>(edge.weight * 2) == edge.weight * 2;
}

// Other multiples of a half, such as counts, take a byte or two. The rest take nine.
constexpr std::uint64_t inexact_weight = 1;

void encode_weight(double weight, Encoder& out) {
  const double halves = weight * 2;
  if (std::abs(halves) < 0x1p53 &&
      static_cast<double>(static_cast<std::int64_t>(halves)) == halves) {
    out.varint(zigzag(static_cast<std::int64_t>(halves)) << 1);
  } else {
    out.varint(inexact_weight).real(weight);
  }
}

double decode_weight(Decoder& in) {
  const std::uint64_t code = in.varint();
  return code == inexact_weight ? in.real() : static_cast<double>(unzigzag(code >> 1)) / 2;
}

}  // namespace

void encode_block(std::span<const Edge> edges, bool split, Encoder& out) {
  const bool weighted = std::ranges::any_of(edges, [](const Edge& e) { return e.weight != 1; });
  const bool stars = weighted && std::ranges::all_of(edges, is_stars);
  const bool weights = weighted && !stars;
  const bool times = std::ranges::any_of(edges, [](const Edge& e) { return e.time != undated; });
  out.clear();
  out.varint(edges.size() << flag_bits | (split ? split_flag : 0) | (weights ? weights_flag : 0) |
             (times ? times_flag : 0) | (stars ? stars_flag : 0));

  NodeId neighbor = 0;
  Seconds time = 0;
  for (const Edge& edge : edges) {
    out.varint(edge.neighbor - std::exchange(neighbor, edge.neighbor));
    if (weights) encode_weight(edge.weight, out);
    if (!times) continue;
    out.varint(edge.time == undated ? 0 : zigzag(edge.time - std::exchange(time, edge.time)) + 1);
  }
  for (std::size_t i = 0; stars && i < edges.size(); i += 2) {
    const double next = i + 1 < edges.size() ? edges[i + 1].weight : 0;
    out.byte(static_cast<std::uint8_t>(edges[i].weight * 2 + next * 32));
  }
}

void decode_block(std::string_view block, std::vector<Edge>& edges) {
  Decoder in(block);
  const std::uint64_t header = in.varint();
  const std::size_t count = header >> flag_bits;
  if (count > block_capacity) fail(Code::corrupt, "a stored row is malformed; restore a backup");

  edges.resize(edges.size() + count);
  NodeId neighbor = 0;
  Seconds time = 0;
  for (Edge& edge : std::span(edges).last(count)) {
    edge.neighbor = neighbor += in.varint<NodeId>();
    if ((header & weights_flag) != 0) edge.weight = decode_weight(in);
    if ((header & times_flag) == 0) continue;
    if (const std::uint64_t code = in.varint(); code != 0) edge.time = time += unzigzag(code - 1);
  }
  if ((header & stars_flag) == 0) return;
  for (unsigned index = 0, pair = 0; Edge& edge : std::span(edges).last(count)) {
    pair = index++ % 2 == 0 ? in.byte() : pair >> 4;
    edge.weight = (pair & 15) / 2.0;
  }
}

bool is_split(std::string_view block) { return (Decoder(block).varint() & split_flag) != 0; }

BlockCounts BlockCounts::of(std::span<const Edge> block) {
  return {.likes = static_cast<std::uint32_t>(std::ranges::count_if(block, &Edge::liked)),
          .edges = static_cast<std::uint32_t>(block.size())};
}

BlockCounts BlockCounts::decode(std::string_view bytes) {
  Decoder in(bytes);
  return {.likes = in.varint<std::uint32_t>(), .edges = in.varint<std::uint32_t>()};
}

Encoder BlockCounts::encode() const { return Encoder().varint(likes).varint(edges); }

}  // namespace forage::storage
