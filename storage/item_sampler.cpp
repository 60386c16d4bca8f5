#include "storage/item_sampler.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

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
  return choices.empty() ? none<ItemId> : ItemId{choose_nearby(choices, random)};
}

}  // namespace

struct ItemSampler::Draws {
  GraphView& graph;
  Proportion proportion;
  std::span<const UserId> users;
  std::span<const std::uint32_t> random;
  std::span<ItemId> items;
  GraphCache::Stamp stamp = graph.weights_stamp();  // Taken before any weight is read.
  Table table = proportion == Proportion::item_weight ? Table::item_weight_samplers
                                                      : Table::edge_weight_samplers;
};

void ItemSampler::draw(GraphView& graph, Proportion proportion, std::span<const UserId> users,
                       std::span<const std::uint32_t> random, std::span<ItemId> items) {
  const Draws draws{graph, proportion, users, random, items};
  if (proportion == Proportion::item_weight && !graph.state().has_item_weights) {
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
  Slot* slots = draws.graph.derived(draws.table);
  tables_.resize(count);
  for (const UserId user : draws.users) __builtin_prefetch(&slots[number(user)]);
  // Without item weights no table is ever stale, and a short one needs nothing from its header.
  const std::uint32_t headless = draws.graph.state().has_item_weights ? 0 : longest_counted;
  for (std::size_t i = 0; i < count; ++i) {
    const Handle handle = tables_[i] = slots[number(draws.users[i])].use();
    if (handle.count() == 0) continue;
    const auto* table = handle.as<ChoiceTable>();
    if (headless == 0) __builtin_prefetch(table);
    prefetch_choice({table->first(), handle.count()}, draws.random[i]);
  }

  missed_.clear();
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto* table = tables_[i].as<ChoiceTable>();
    if (table != nullptr && tables_[i].count() < headless) {
      draws.items[i] = choose_item({table->first(), tables_[i].count()}, draws.random[i]);
    } else if (table != nullptr && table->stamp() == draws.stamp) {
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
  const bool is_settled = GraphCache::Stamp::clock::now() - draws.stamp > settling;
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
  draws.graph.keep(draws.table, built);
}

std::span<const Choice> ItemSampler::build(const Draws& draws, Row<ItemId> row) {
  const auto item_weights = draws.graph.item_weights().reader();
  builder_.start(row.degree());
  row.for_each_block([&](const Block& block) {
    const auto items = block.likes<ItemId>();
    const auto edge_weights = draws.proportion == Proportion::edge_and_item_weight
                                  ? block.weights()
                                  : std::span<const float>();
    for (std::size_t i = 0; i < items.size(); ++i) {
      const ItemId item = items[static_cast<std::ptrdiff_t>(i)];
      builder_.add(number(item), item_weights[item] * (edge_weights.empty() ? 1 : edge_weights[i]));
    }
  });
  return builder_.finish();
}

}  // namespace forage::storage
