#include "storage/cache/tower.hpp"

#include <algorithm>

namespace forage::storage {

std::unique_ptr<Tower> Tower::read(const Snapshot& snapshot, GraphId graph, Relation relation,
                                   NodeId node) {
  auto tower = make<Tower>(0, graph, relation, node);
  snapshot.scan(Family::samplers, Key(graph, relation, node),
                [&](std::string_view key, std::string_view counts) {
                  tower->add_floor({.upper = upper_in_block_key(key)}, BlockCounts::decode(counts));
                });
  if (tower->floors_.empty() || tower->floors_.back().upper != last_block) {
    fail(Code::corrupt, "a row's sampler is missing; restore a backup");
  }
  tower->finish();
  return tower;
}

Tower::Tower(GraphId graph, Relation relation, NodeId node)
    : graph_(graph), relation_(relation), node_(node) {}

Tower::~Tower() {
  for (const Floor& floor : floors_) {
    if (!floor.is_lent) delete floor.block;
  }
}

std::unique_ptr<Tower> Tower::successor(std::span<BlockChange> changes) {
  auto next = make<Tower>(0, graph_, relation_, node_);
  next->floors_.reserve(floors_.size() + changes.size());
  auto change = changes.begin();
  for (std::uint32_t index = 0; index < height(); ++index) {
    Floor& old = floors_[index];
    bool is_replaced = false;
    for (; change != changes.end() && change->upper <= old.upper; ++change) {
      is_replaced = change->upper == old.upper;
      if (!change->block) continue;
      next->add_floor({.upper = change->upper}, change->block->counts());
      next->set_block(next->floors_.size() - 1, std::move(change->block));
    }
    if (is_replaced) continue;
    const BlockCounts after = floors_[index + 1].before;
    next->add_floor(old, {after.likes - old.before.likes, after.edges - old.before.edges});
    old.is_lent = old.block != nullptr;
  }
  next->finish();
  return next;
}

std::uint32_t Tower::floor_of_neighbor(NodeId neighbor) const {
  return std::ranges::lower_bound(floors_, neighbor, {}, &Floor::upper) - floors_.begin();
}

std::uint32_t Tower::floor_of_edge(std::uint32_t rank) const {
  const auto edges_before = [](const Floor& floor) { return floor.before.edges; };
  return std::ranges::upper_bound(floors_, rank, {}, edges_before) - floors_.begin() - 1;
}

void Tower::set_block(std::uint32_t index, std::unique_ptr<Block> loaded) {
  bytes += floors_[index].block_bytes = loaded->bytes;
  std::atomic_ref(floors_[index].block).store(loaded.release(), std::memory_order_release);
}

void Tower::add_floor(Floor floor, BlockCounts counts) {
  floor.before = counts_;
  floors_.push_back(floor);
  counts_.likes += counts.likes;
  counts_.edges += counts.edges;
  bytes += floor.block_bytes;
}

void Tower::finish() {
  add_floor({.upper = last_block}, {});
  guide_.resize(std::max(1U, (counts_.likes + guide_stride - 1) / guide_stride));
  std::uint32_t index = 0;
  for (std::uint32_t step = 0; step * guide_stride < counts_.likes; ++step) {
    while (floors_[index + 1].before.likes <= step * guide_stride) ++index;
    guide_[step] = index;
  }
  bytes += floors_.capacity() * sizeof(Floor) + guide_.size() * sizeof(std::uint32_t);
}

}  // namespace forage::storage
