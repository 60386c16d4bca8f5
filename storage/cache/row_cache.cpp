#include "storage/cache/row_cache.hpp"

#include <algorithm>
#include <ranges>

#include "storage/mix.hpp"

namespace forage::storage {

/// Holds the mutex. At the end it evicts down to the budget, and retires what left the cache.
class RowCache::Editing {
 public:
  explicit Editing(RowCache& cache) : cache_(cache), lock_(cache.mutex_) {}
  Editing(const Editing&) = delete;
  Editing& operator=(const Editing&) = delete;
  ~Editing() {
    evict();
    lock_.unlock();
    cache_.reclaimer_.retire(std::move(garbage_));
  }

  std::uint64_t& written(Table table, NodeId node) {
    return cache_.written_[mix(std::uint64_t{node} << 8 | std::to_underlying(table)) %
                           cache_.written_.size()];
  }

  /// The slot, after noting that what was read for it before this transaction is out of date.
  Slot& overwrite(GraphCache& graph, Table table, NodeId node) {
    written(table, node) = cache_.version_ + 1;
    return graph.slots(table)[node];
  }

  void fill(Slot& slot, std::unique_ptr<Cached> object, Handle handle) {
    if (!slot.is_listed()) cache_.clock_.push_back(&slot);
    const Handle old = slot.peek();
    cache_.bytes_ += object.release()->bytes;
    slot.fill(handle);
    remove(old);
  }

  void empty(Slot& slot) {
    const Handle old = slot.peek();
    if (old) slot.fill({});
    remove(old);
  }

  void unlist(Slot& slot) {
    empty(slot);
    slot.unlist();
  }

  void discard(std::unique_ptr<Cached> object, const std::shared_ptr<const Snapshot>& snapshot) {
    object->detach(snapshot);
    garbage_.push_back(std::move(object));
  }

  void patch(GraphCache& graph, RowChange& row) {
    if (row.relation == Relation::user_items) {
      empty(overwrite(graph, Table::item_weight_samplers, row.node));
      empty(overwrite(graph, Table::edge_weight_samplers, row.node));
      empty(overwrite(graph, Table::joint_weight_samplers, row.node));
    } else if (row.relation == Relation::tagged_items) {
      empty(overwrite(graph, Table::tag_bitmaps, row.node));
    }

    Slot& slot = overwrite(graph, rows_table(row.relation), row.node);
    const Handle old = slot.peek();
    if (old.is_tower() && row.is_split) {
      fill(slot, old.as<Tower>()->successor(row.blocks));
    } else if (old && !row.is_split && row.blocks.back().block) {
      fill(slot, std::move(row.blocks.back().block));
    } else {
      empty(slot);
    }
  }

  /// Last, since what left the cache until now agrees with the old snapshot.
  void advance(std::shared_ptr<const Snapshot>& snapshot) {
    cache_.snapshot_.swap(snapshot);
    ++cache_.version_;
  }

 private:
  void fill(Slot& slot, auto object) {
    const Handle handle = object->handle();
    fill(slot, std::move(object), handle);
  }

  void remove(Handle handle) {
    if (!handle) return;
    std::unique_ptr<Cached> object(handle.as<Cached>());
    cache_.bytes_ -= object->bytes;
    discard(std::move(object), cache_.snapshot_);
  }

  /// CLOCK: a slot used since the hand last passed is spared, for at most one turn of the hand.
  void evict() {
    auto& clock = cache_.clock_;
    for (std::size_t spared = 0; cache_.bytes_ > cache_.capacity_bytes_;) {
      Slot& slot = *clock.front();
      clock.pop_front();
      if (slot.take_mark() && spared++ < clock.size()) {
        clock.push_back(&slot);
      } else {
        unlist(slot);
      }
    }
  }

  RowCache& cache_;
  std::unique_lock<std::mutex> lock_;
  Reclaimer::Garbage garbage_;
};

RowCache::RowCache(std::shared_ptr<const Snapshot> snapshot, std::uint64_t capacity_bytes)
    : snapshot_(std::move(snapshot)), capacity_bytes_(capacity_bytes) {}

RowCache::~RowCache() {
  for (Slot* slot : clock_) delete slot->peek().as<Cached>();
}

std::shared_ptr<const Snapshot> RowCache::snapshot() const {
  const std::scoped_lock lock(mutex_);
  return snapshot_;
}

RowCache::Latest RowCache::latest(const GraphCache& graph) const {
  const std::scoped_lock lock(mutex_);
  return {.snapshot = graph.frozen ? graph.frozen : snapshot_, .version = version_};
}

void RowCache::admit(GraphCache& graph, Table table, const Latest& from,
                     std::span<Loaded> objects) {
  if (objects.empty()) return;
  Editing editing(*this);
  for (Loaded& loaded : objects) {
    if (graph.frozen || editing.written(table, loaded.node) > from.version) {
      editing.discard(std::move(loaded.object), from.snapshot);
    } else {
      editing.fill(graph.slots(table)[loaded.node], std::move(loaded.object), loaded.handle);
    }
  }
}

void RowCache::load_blocks(std::span<MissingBlock> missing) {
  struct Read : MissingBlock {
    std::shared_ptr<const Snapshot> snapshot;
    std::unique_ptr<Block> block;
  };
  std::ranges::sort(missing);
  std::vector<Read> reads;
  {
    const std::scoped_lock lock(mutex_);
    for (const MissingBlock& wanted :
         std::span(missing.begin(), std::ranges::unique(missing).begin())) {
      reads.emplace_back(wanted, wanted.tower->snapshot() ? wanted.tower->snapshot() : snapshot_);
    }
  }

  const auto together = [](const Read& a, const Read& b) {
    return a.snapshot == b.snapshot && a.tower->relation() == b.tower->relation();
  };
  std::vector<Key> keys;
  std::vector<Edge> edges;
  for (const std::span<Read> group : reads | std::views::chunk_by(together)) {
    const Relation relation = group.front().tower->relation();
    keys.clear();
    for (const Read& read : group) keys.push_back(read.tower->key(read.floor));
    group.front().snapshot->get_each(family_of(relation), keys, [&](auto index, auto encoded) {
      edges.clear();
      decode_block(encoded, edges);
      group[index].block = Block::make(relation, edges, encoded);
    });
  }

  const Editing editing(*this);
  for (Read& read : reads) {
    const std::uint32_t likes =
        read.tower->floor(read.floor + 1).before.likes - read.tower->floor(read.floor).before.likes;
    if (!read.block || read.block->counts().likes != likes) {
      fail(Code::corrupt, "a row disagrees with its sampler; restore a backup");
    }
    if (read.tower->block(read.floor) != nullptr) continue;
    if (!read.tower->snapshot()) bytes_ += read.block->bytes;
    read.tower->set_block(read.floor, std::move(read.block));
  }
}

void RowCache::advance(std::shared_ptr<const Snapshot> snapshot, GraphCache* graph,
                       GraphChanges changes) {
  {
    Editing editing(*this);
    for (RowChange& row : changes.rows) editing.patch(*graph, row);
    for (const Kind kind : kinds) {
      for (const NodeId node : changes.forgotten[kind]) {
        editing.empty(editing.overwrite(*graph, names_table(kind), node));
      }
    }
    editing.advance(snapshot);
  }
  if (graph == nullptr) return;
  for (const Column column : columns) graph->update(column, changes.cells[column]);
}

void RowCache::advance(std::shared_ptr<const Snapshot> snapshot,
                       std::span<GraphCache* const> graphs) {
  Editing editing(*this);
  for (GraphCache* graph : graphs) {
    graph->frozen = snapshot_;
    std::erase_if(clock_, [&](Slot* slot) {
      if (!graph->owns(slot)) return false;
      editing.unlist(*slot);
      return true;
    });
  }
  editing.advance(snapshot);
}

void RowCache::count(std::uint64_t hits, std::uint64_t misses) {
  hits_.fetch_add(hits, std::memory_order_relaxed);
  if (misses > 0) misses_.fetch_add(misses, std::memory_order_relaxed);
}

RowCache::Usage RowCache::usage() const {
  const std::scoped_lock lock(mutex_);
  return {.bytes = bytes_, .capacity_bytes = capacity_bytes_, .hits = hits_, .misses = misses_};
}

}  // namespace forage::storage
