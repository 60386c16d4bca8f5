#include "storage/item_sampler.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <ranges>

#include "storage/mix.hpp"

namespace forage::storage {
namespace {

/// A table's handle has its size, up to this.
constexpr std::uint16_t longest_counted = 0xFFFF;

/// A user's choices, as of the item weights of one moment.
class ChoiceTable final : public Cached {
 public:
  static Loaded load(UserId user, std::span<const Choice> choices, GraphCache::Stamp stamp) {
    auto table = make<ChoiceTable>(choices.size_bytes());
    table->stamp_ = stamp;
    table->size_ = choices.size();
    std::ranges::copy(choices, trailing<Choice>(table.get()));
    const Handle handle(table.get(), std::min<std::size_t>(choices.size(), longest_counted));
    return {.node = number(user), .object = std::move(table), .handle = handle};
  }

  [[nodiscard]] GraphCache::Stamp stamp() const { return stamp_; }
  [[nodiscard]] const Choice* first() const { return trailing<Choice>(this); }
  [[nodiscard]] std::span<const Choice> choices() const { return {first(), size_}; }

 private:
  GraphCache::Stamp stamp_;
  std::size_t size_ = 0;
};

ItemId choose_item(std::span<const Choice> choices, std::uint32_t random) {
  return choices.empty() ? none<ItemId> : ItemId{choose(choices, random)};
}

}  // namespace

struct ItemSampler::Draws {
  GraphView& graph;
  bool by_edge;  ///< Which weights count.
  bool by_item;
  std::span<const UserId> users;
  std::span<const std::uint32_t> random;
  std::span<ItemId> items;
  GraphCache::Stamp stamp = graph.weights_stamp();  // Taken before any weight is read.

  [[nodiscard]] Table table() const {
    if (!by_item) return Table::edge_weight_samplers;
    return by_edge ? Table::joint_weight_samplers : Table::item_weight_samplers;
  }
};

void ItemSampler::draw(GraphView& graph, Proportion proportion, std::span<const UserId> users,
                       std::span<const std::uint32_t> random, std::span<ItemId> items) {
  const Draws draws{graph,
                    proportion == Proportion::edge_and_item_weight,
                    graph.state().has_item_weights(),
                    users,
                    random,
                    items};
  if (!draws.by_item) {
    draw_directly(draws);
    return;
  }
  draw_by_rejection(draws);
  draw_directly(pending(draws, 0, /*by_item=*/true));
  for (const auto [index, item] : std::views::zip(pending_, drawn_)) items[index] = item;
}

void ItemSampler::draw_by_rejection(const Draws& draws) {
  const auto weights = draws.graph.item_weights().reader();
  const double unit = draws.graph.state().item_weight_ceiling * 0x1p-32;
  pending_.assign_range(std::views::iota(0U, static_cast<std::uint32_t>(draws.users.size())));
  // A table costs about as much as this many tries, so it is cheaper once fewer are kept.
  constexpr std::size_t tries_per_table = 6;
  bool is_worthwhile = true;
  for (std::uint64_t round = 1; is_worthwhile && !pending_.empty(); ++round) {
    draw_directly(pending(draws, round, /*by_item=*/false));
    for (const ItemId item : drawn_) {
      if (item != none<ItemId>) weights.prefetch(item);
    }
    std::size_t left = 0;
    for (const auto [index, item] : std::views::zip(pending_, drawn_)) {
      const auto chance = static_cast<std::uint32_t>(mix(round << 32 | draws.random[index]));
      draws.items[index] = item;
      pending_[left] = index;
      left += static_cast<std::size_t>(item != none<ItemId> && chance * unit >= weights[item]);
    }
    is_worthwhile = (pending_.size() - left) * tries_per_table >= pending_.size();
    pending_.resize(left);
  }
}

ItemSampler::Draws ItemSampler::pending(const Draws& draws, std::uint64_t round, bool by_item) {
  pending_users_.resize(pending_.size());
  pending_random_.resize(pending_.size());
  drawn_.resize(pending_.size());
  for (std::size_t i = 0; i < pending_.size(); ++i) {
    pending_users_[i] = draws.users[pending_[i]];
    pending_random_[i] = mix(round << 32 | draws.random[pending_[i]]) >> 32;
  }
  return {draws.graph,     draws.by_edge, by_item,    pending_users_,
          pending_random_, drawn_,        draws.stamp};
}

void ItemSampler::draw_directly(const Draws& draws) {
  if (!draws.by_edge && !draws.by_item) {
    draw_evenly(draws);
    return;
  }
  draw_from_cached(draws);
  if (!missed_.empty()) draw_from_rows(draws);
}

void ItemSampler::draw_evenly(const Draws& draws) {
  rows_.resize(draws.users.size());
  draws.graph.rows(items_of_user, draws.users, rows_);
  draws.graph.pick<ItemId>(rows_, draws.random, draws.items);
}

void ItemSampler::draw_from_cached(const Draws& draws) {
  const std::size_t count = draws.users.size();
  Slot* slots = draws.graph.derived(draws.table());
  tables_.resize(count);
  for (const UserId user : draws.users) __builtin_prefetch(&slots[number(user)]);
  // Without item weights no table is ever stale, and a short one needs nothing from its header.
  const std::uint32_t headless = draws.by_item ? 0 : longest_counted;
  for (std::size_t i = 0; i < count; ++i) {
    const Handle handle = tables_[i] = slots[number(draws.users[i])].use();
    if (handle.count() == 0) continue;
    const auto* table = handle.as<ChoiceTable>();
    if (headless == 0) __builtin_prefetch(table);
    const Choice& column = column_for({table->first(), handle.count()}, draws.random[i]);
    __builtin_prefetch(&column);
    __builtin_prefetch(&column.ids.back());
  }

  missed_.clear();
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto* table = tables_[i].as<ChoiceTable>();
    if (table != nullptr && tables_[i].count() < headless) {
      draws.items[i] = choose_item({table->first(), tables_[i].count()}, draws.random[i]);
    } else if (table != nullptr && (!draws.by_item || table->stamp() == draws.stamp)) {
      draws.items[i] = choose_item(table->choices(), draws.random[i]);
    } else {
      missed_.push_back(i);
    }
  }
}

void ItemSampler::draw_from_rows(const Draws& draws) {
  missed_users_.clear();
  for (const std::uint32_t i : missed_) missed_users_.push_back(draws.users[i]);
  draws.graph.whole_rows(items_of_user, missed_users_, rows_);

  // While weights keep changing, a table would be stale before its next use.
  constexpr std::chrono::milliseconds settling{200};
  const bool is_settled =
      !draws.by_item || GraphCache::Stamp::clock::now() - draws.stamp > settling;
  std::vector<Loaded> built;
  boost::unordered_flat_map<UserId, std::span<const Choice>> tables;
  for (std::size_t miss = 0; miss < missed_.size(); ++miss) {
    constexpr std::size_t ahead = 8;
    if (miss + ahead < rows_.size()) rows_[miss + ahead].prefetch();
    const std::uint32_t i = missed_[miss];
    if (!is_settled && rows_[miss].block_count() <= 4) {
      draws.items[i] = choose_item(build(draws, rows_[miss]), draws.random[i]);
      continue;
    }
    const auto [table, is_new] = tables.try_emplace(draws.users[i]);
    if (is_new) {
      built.push_back(ChoiceTable::load(draws.users[i], build(draws, rows_[miss]), draws.stamp));
      table->second = built.back().handle.as<ChoiceTable>()->choices();
    }
    draws.items[i] = choose_item(table->second, draws.random[i]);
  }
  draws.graph.keep(draws.table(), built);
}

std::span<const Choice> ItemSampler::build(const Draws& draws, Row<ItemId> row) {
  const auto item_weights = draws.graph.item_weights().reader();
  builder_.start(row.degree());
  row.for_each_block([&](const Block& block) {
    const std::span items(block.first_like(), block.counts().likes);
    const auto edge_weights = draws.by_edge ? block.weights() : std::span<const float>();
    builder_.add(items, [&](std::size_t i) {
      return (draws.by_item ? item_weights[ItemId{items[i]}] : 1) *
             (edge_weights.empty() ? 1 : edge_weights[i]);
    });
  });
  return builder_.finish();
}

}  // namespace forage::storage
