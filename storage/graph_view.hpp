#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "storage/cache/row.hpp"
#include "storage/cache/row_cache.hpp"
#include "storage/sampler.hpp"

namespace forage::storage {

/// A span that takes no part in deducing T, so that a vector converts to it.
template <class T>
using Many = std::type_identity_t<std::span<T>>;

/// A graph as it was opened for one piece of work, however many views that takes.
struct Graph {
  std::shared_ptr<const GraphState> state;
  std::shared_ptr<GraphCache> cache;
};

/// What an algorithm sees of a graph. For one thread and one query.
///
/// It reflects every write that returned before it was made, and may reflect later ones, a whole
/// row at a time. Calls take many nodes at once: their misses are read from disk together, and
/// their hits are independent loads that the processor overlaps. Rows and names stay valid until
/// let_go(); until then, nothing that leaves the cache is freed.
class GraphView {
 public:
  GraphView(RowCache& cache, Graph graph);
  GraphView(GraphView&&) = default;
  ~GraphView();

  [[nodiscard]] const GraphState& state() const { return *state_; }
  /// The size of a table that any node this view leads to can index.
  template <class Id>
  [[nodiscard]] NodeId capacity(Nodes<Id> nodes) const {
    return graph_->capacity(nodes.kind);
  }

  /// For scans. It leads to no node beyond capacity().
  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot() const {
    return cache_.latest(*graph_).snapshot;
  }

  /// Long work calls this between its pieces.
  void let_go();

  /// An unknown text gives none<Id>.
  template <class Id>
  [[nodiscard]] std::vector<Id> find(Nodes<Id> nodes, std::span<const std::string_view> texts) {
    const auto typed = [](NodeId node) { return Id{node}; };
    return {std::from_range, find_numbers(nodes.kind, texts) | std::views::transform(typed)};
  }
  template <class Id>
  [[nodiscard]] Id find(Nodes<Id> nodes, std::string_view text) {
    return Id{find_numbers(nodes.kind, {&text, 1}).front()};
  }

  /// A forgotten node's name is empty.
  template <class Id>
  [[nodiscard]] std::vector<std::string_view> names(Nodes<Id> nodes, Many<const Id> ids) {
    std::vector<std::string_view> texts(ids.size());
    fetch(names_table(nodes.kind), ids, [&](std::size_t i, Handle name) { texts[i] = text(name); });
    return texts;
  }

  /// Rows without the blocks of split ones: enough for degree() and pick().
  template <class From, class To>
  void rows(Link<From, To> link, Many<const From> nodes, Many<Row<To>> out) {
    fetch(rows_table(link.relation), nodes,
          [&](std::size_t i, Handle row) { out[i] = Row<To>(row); });
  }

  /// Rows with their last `likes` likes, by default all, ready to be visited.
  template <class From, class To>
  void whole_rows(Link<From, To> link, Many<const From> nodes, std::vector<Row<To>>& out,
                  std::uint32_t likes = std::numeric_limits<std::uint32_t>::max()) {
    out.resize(nodes.size());
    rows(link, nodes, out);
    for (const Row<To>& row : out) {
      Tower* tower = row.tower();
      if (tower == nullptr) continue;
      const std::uint32_t first =
          row.degree() > likes ? tower->floor_of_like(row.degree() - likes) : 0;
      for (std::uint32_t floor = first; floor < tower->height(); ++floor) need(*tower, floor);
    }
    load_needed();
  }

  template <class From, class To>
  [[nodiscard]] Row<To> row(Link<From, To> link, From node) {
    Row<To> found;
    rows(link, {&node, 1}, {&found, 1});
    return found;
  }

  /// Replaces `out` with up to `count` of a node's edges from the `first` on, dislikes included.
  template <class From, class To>
  void edges(Link<From, To> link, From node, std::vector<Edge>& out, std::uint64_t first = 0,
             std::uint64_t count = std::numeric_limits<std::uint32_t>::max()) {
    read_edges(row(Link{link.relation}, number(node)), first, count, out);
  }

  /// out[i] is the like in `rows[i]` that `random[i]` chooses evenly, or none<Id> if it has none.
  template <class Id>
  void pick(Many<const Row<Id>> rows, std::span<const std::uint32_t> random, Many<Id> out);

  /// For callers that choose a tower's blocks themselves: need() some, then load_needed().
  void need(Tower& tower, std::uint32_t floor) {
    if (tower.block(floor) == nullptr) missing_blocks_.push_back({&tower, floor});
  }
  void load_needed();

  const auto& user_degrees() { return load(Column::user_degrees).user_degrees; }
  const auto& item_degrees() { return load(Column::item_degrees).item_degrees; }
  const auto& item_weights() { return load(Column::item_weights).item_weights; }
  const auto& hidden_items() { return load(Column::hidden_items).hidden_items; }
  [[nodiscard]] GraphCache::Stamp weights_stamp() const { return graph_->weights_stamp(); }

  /// A table of objects derived from rows, and the way to offer it those derived from this view's.
  [[nodiscard]] Slot* derived(Table table) const { return graph_->slots(table); }
  void keep(Table table, std::span<Loaded> objects);

 private:
  struct Miss {
    NodeId node;
    std::uint32_t index;
    Handle handle{};
  };

  template <class Id>
  void fetch(Table table, std::span<const Id> nodes, auto deliver) {
    Slot* slots = graph_->slots(table);
    // Unlike a load, a prefetch does not wait, so memory works on many more slots at once.
    for (const Id node : nodes) __builtin_prefetch(&slots[number(node)]);
    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
      if (const Handle handle = slots[number(nodes[i])].use()) [[likely]] {
        deliver(i, handle);
      } else {
        missed_.push_back({number(nodes[i]), i});
      }
    }
    lookups_ += nodes.size();
    if (missed_.empty()) return;
    load_missed(table);
    for (const Miss& miss : missed_) deliver(miss.index, miss.handle);
    missed_.clear();
  }

  /// A draw from a split row, on its way to the like's address.
  struct Climb {
    Handle row;
    std::uint32_t index;
    std::uint32_t rank;
  };
  void climb(std::span<Climb> climbs, std::span<const std::uint32_t> random,
             std::span<const NodeId*> places);

  static std::string_view text(Handle name);
  std::vector<NodeId> find_numbers(Kind kind, std::span<const std::string_view> texts);
  void find_on_disk(Kind kind, std::span<const std::string_view> texts, std::span<NodeId> nodes);
  void load_missed(Table table);
  void read_edges(Row<> row, std::uint64_t first, std::uint64_t count, std::vector<Edge>& out);
  GraphCache& load(Column column);

  RowCache& cache_;
  std::shared_ptr<GraphCache> graph_;
  std::shared_ptr<const GraphState> state_;
  Reclaimer::Pin pin_;
  std::uint64_t version_;  ///< Every row that this view holds is at least this new.
  std::vector<Miss> missed_;
  std::vector<MissingBlock> missing_blocks_;
  std::uint64_t lookups_ = 0;
  std::uint64_t misses_ = 0;
};

template <class Id>
void GraphView::pick(Many<const Row<Id>> rows, std::span<const std::uint32_t> random,
                     Many<Id> out) {
  // All addresses first, so that memory is fetching hundreds of them by the time one is read. No
  // branch depends on the kind of row, since a wrong guess would throw those fetches away.
  constexpr std::size_t stride = 512;
  std::array<const NodeId*, stride> places;
  std::array<Climb, stride> climbs;
  for (std::size_t first = 0; first < rows.size(); first += stride) {
    const std::size_t count = std::min(stride, rows.size() - first);
    std::size_t split = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      const Handle row = rows[first + i].handle();
      const NodeId* like = Block::first_like(row) + choose_rank(row.count(), random[first + i]);
      __builtin_prefetch(like);  // Or a tower's header.
      places[i] = std::array{&none<NodeId>, like}[static_cast<std::size_t>(row.count() > 0)];
      climbs[split] = {.row = row, .index = i};
      split += static_cast<std::size_t>(row.is_tower());
    }
    climb(std::span(climbs).first(split), random.subspan(first), places);
    for (std::size_t i = 0; i < count; ++i) out[first + i] = Id{*places[i]};
  }
}

}  // namespace forage::storage
