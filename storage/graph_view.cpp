#include "storage/graph_view.hpp"

#include <ranges>

namespace forage::storage {
namespace {

/// An id's text. Its length is the handle's count.
class Name final : public Cached {
 public:
  static Loaded load(NodeId node, std::string_view text) {
    auto name = make<Name>(text.size());
    text.copy(trailing<char>(name.get()), text.size());
    const Handle handle(name.get(), text.size());
    return {.node = node, .object = std::move(name), .handle = handle};
  }

  [[nodiscard]] const char* characters() const { return trailing<char>(this); }
};

Loaded loaded(NodeId node, auto object) {
  const Handle handle = object->handle();
  return {.node = node, .object = std::move(object), .handle = handle};
}

/// Each of these fills in the objects whose nodes the snapshot has, and makes the others empty.
void read_names(const Snapshot& snapshot, GraphId graph, Kind kind, std::span<Loaded> names) {
  std::vector<Key> keys;
  for (const Loaded& name : names) keys.push_back(name_key(graph, kind, name.node));
  snapshot.get_each(Family::names, keys, [&](std::size_t index, std::string_view text) {
    names[index] = Name::load(names[index].node, text);
  });
  for (Loaded& name : names) {
    if (!name.object) name = Name::load(name.node, "");
  }
}

void read_rows(const Snapshot& snapshot, GraphId graph, Relation relation, std::span<Loaded> rows) {
  std::vector<Key> keys;
  std::vector<Edge> edges;
  for (const Loaded& row : rows) keys.push_back(block_key(graph, relation, row.node, last_block));
  snapshot.get_each(family_of(relation), keys, [&](std::size_t index, std::string_view block) {
    const NodeId node = rows[index].node;
    if (is_split(block)) {
      rows[index] = loaded(node, Tower::read(snapshot, graph, relation, node));
    } else {
      edges.clear();
      decode_block(block, edges);
      rows[index] = loaded(node, Block::make(relation, edges, block));
    }
  });
  for (Loaded& row : rows) {
    if (!row.object) row = loaded(row.node, Block::empty());
  }
}

}  // namespace

GraphView::GraphView(RowCache& cache, Graph graph)
    : cache_(cache),
      graph_(std::move(graph.cache)),
      state_(std::move(graph.state)),
      pin_(cache.pin()),
      version_(cache.version()) {}

GraphView::~GraphView() {
  if (pin_) cache_.count(lookups_ - misses_, misses_);
}

void GraphView::let_go() {
  pin_ = cache_.pin();
  version_ = cache_.version();
}

void GraphView::climb(std::span<Climb> climbs, std::span<const std::uint32_t> random,
                      std::span<const NodeId*> places) {
  // Header, guide, floor and block each lead to the next, so each is a pass of its own.
  for (Climb& draw : climbs) {
    const Tower& tower = *draw.row.as<Tower>();
    draw.rank = choose_rank(tower.counts().likes, random[draw.index]);
    tower.prefetch_guide(draw.rank);
  }
  for (const Climb& draw : climbs) draw.row.as<Tower>()->prefetch_floor(draw.rank);
  for (bool complete = false; !complete; load_needed()) {
    for (const auto [row, index, rank] : climbs) {
      Tower& tower = *row.as<Tower>();
      if (tower.counts().likes == 0) continue;
      const std::uint32_t floor = tower.floor_of_like(rank);
      if (const Block* block = tower.block(floor)) [[likely]] {
        places[index] = block->first_like() + (rank - tower.floor(floor).before.likes);
        __builtin_prefetch(places[index]);
      } else {
        need(tower, floor);
      }
    }
    complete = missing_blocks_.empty();
  }
}

void GraphView::load_needed() {
  if (missing_blocks_.empty()) return;
  cache_.load_blocks(missing_blocks_);
  missing_blocks_.clear();
}

void GraphView::keep(Table table, std::span<Loaded> objects) {
  cache_.admit(*graph_, table, {.snapshot = nullptr, .version = version_}, objects);
}

std::string_view GraphView::text(Handle name) {
  return {name.as<Name>()->characters(), name.count()};
}

std::vector<NodeId> GraphView::find_numbers(Kind kind, std::span<const std::string_view> texts) {
  // A lookup is three dependent misses in the processor's cache, so each is a pass of its own.
  std::vector<NodeId> nodes(texts.size());
  Slot* names = graph_->slots(names_table(kind));
  for (const std::string_view wanted : texts)
    graph_->id_hints.prefetch(IdHints::hash(kind, wanted));
  for (const auto [node, wanted] : std::views::zip(nodes, texts)) {
    node = graph_->id_hints.guess(IdHints::hash(kind, wanted));
    if (node >= graph_->capacity(kind)) node = none<NodeId>;
    if (node != none<NodeId>) __builtin_prefetch(&names[node]);
  }
  for (const NodeId node : nodes) {
    if (node != none<NodeId>) __builtin_prefetch(names[node].peek().as<Cached>());
  }
  for (const auto [node, wanted] : std::views::zip(nodes, texts)) {
    const Handle name = node == none<NodeId> ? Handle() : names[node].use();
    if (!name || text(name) != wanted) node = none<NodeId>;
  }

  lookups_ += texts.size();
  if (std::ranges::contains(nodes, none<NodeId>)) find_on_disk(kind, texts, nodes);
  return nodes;
}

void GraphView::find_on_disk(Kind kind, std::span<const std::string_view> texts,
                             std::span<NodeId> nodes) {
  std::vector<std::size_t> wanted;
  std::vector<Key> keys;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (nodes[i] != none<NodeId>) continue;
    wanted.push_back(i);
    keys.push_back(id_key(graph_->graph(), kind, graph_->fingerprinter(texts[i])));
  }
  misses_ += keys.size();

  const RowCache::Latest latest = cache_.latest(*graph_);
  std::vector<Loaded> names;
  latest.snapshot->get_each(Family::ids, keys, [&](std::size_t index, std::string_view value) {
    const std::size_t i = wanted[index];
    nodes[i] = Decoder(value).varint<NodeId>();
    names.push_back(Name::load(nodes[i], texts[i]));
    graph_->id_hints.remember(IdHints::hash(kind, texts[i]), nodes[i]);
  });
  cache_.admit(*graph_, names_table(kind), latest, names);
}

void GraphView::load_missed(Table table) {
  std::ranges::sort(missed_, {}, &Miss::node);
  std::vector<Loaded> objects;
  for (const Miss& miss : missed_) {
    if (objects.empty() || objects.back().node != miss.node) objects.push_back({.node = miss.node});
  }
  misses_ += missed_.size();

  const RowCache::Latest latest = cache_.latest(*graph_);
  if (table < Table::user_names) {
    read_rows(*latest.snapshot, graph_->graph(), static_cast<Relation>(table), objects);
  } else {
    const auto kind = std::to_underlying(table) - std::to_underlying(Table::user_names);
    read_names(*latest.snapshot, graph_->graph(), static_cast<Kind>(kind), objects);
  }
  cache_.admit(*graph_, table, latest, objects);

  auto object = objects.begin();
  for (Miss& miss : missed_) {
    if (object->node != miss.node) ++object;
    miss.handle = object->handle;
  }
}

void GraphView::read_edges(Row<> row, std::uint64_t first, std::uint64_t count,
                           std::vector<Edge>& out) {
  out.clear();
  const std::uint64_t total = row.counts().edges;
  if (first >= total || count == 0) return;
  count = std::min(count, total - first);

  std::uint32_t lowest = 0;
  std::uint32_t highest = 0;
  if (Tower* tower = row.tower()) {
    lowest = tower->floor_of_edge(first);
    highest = tower->floor_of_edge(first + count - 1);
    first -= tower->floor(lowest).before.edges;
    for (std::uint32_t floor = lowest; floor <= highest; ++floor) need(*tower, floor);
    load_needed();
  }
  for (std::uint32_t floor = lowest; floor <= highest; ++floor) {
    decode_block(row.block(floor)->encoded(), out);
  }
  out.erase(out.begin(), out.begin() + static_cast<std::ptrdiff_t>(first));
  out.resize(count);
}

GraphCache& GraphView::load(Column column) {
  if (!graph_->is_loaded(column)) {
    graph_->load(column, [this] { return snapshot(); });
  }
  return *graph_;
}

}  // namespace forage::storage
