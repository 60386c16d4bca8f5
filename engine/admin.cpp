#include <ranges>

#include "engine/collections/collections.hpp"
#include "engine/operations.hpp"
#include "engine/validation.hpp"
#include "storage/check.hpp"
#include "storage/transaction.hpp"

namespace forage {
namespace {

std::uint64_t total_disk_bytes(const storage::Store& store) {
  return std::ranges::fold_left(store.key_values().disk_bytes(), 0UZ, std::plus{});
}

CacheStatistics cache_statistics(const storage::Store& store) {
  const auto [bytes, capacity_bytes, hits, misses] = store.cache_usage();
  const auto lookups = static_cast<double>(std::max<std::uint64_t>(hits + misses, 1));
  return {bytes, capacity_bytes, hits, misses, static_cast<double>(hits) / lookups};
}

}  // namespace

Statistics perform(Engine& engine, const Stats& request) {
  using enum storage::Relation;
  const auto state = engine.graph(request.graph).state;
  Statistics statistics{.users = state->rows[user_items],
                        .items = state->rows[item_users],
                        .edges = state->edges[user_items],
                        .friendships = state->edges[friends],
                        .graphs = engine.store.graph_names(),
                        .format = storage::format_version,
                        .cache = cache_statistics(engine.store)};
  for (const auto [family, bytes] :
       std::views::zip(storage::family_names, engine.store.key_values().disk_bytes())) {
    statistics.disk_bytes.emplace(family, bytes);
  }
  collections::count(engine.store, request.collection, statistics);
  return statistics;
}

Checked perform(Engine& engine, const Check& /*request*/) {
  engine.report("checking");
  return {.edges = storage::check_graphs(engine.store), .specimens = collections::check(engine)};
}

Compacted perform(Engine& engine, const Compact& /*request*/) {
  engine.report("compacting");
  const std::uint64_t before = total_disk_bytes(engine.store);
  engine.store.compact();
  return {.bytes_before = before, .bytes_after = total_disk_bytes(engine.store)};
}

BackedUp perform(Engine& engine, const Backup& request) {
  if (request.directory.empty()) fail(Code::invalid, "a backup needs a directory");
  engine.report("backing up");
  const auto [files, bytes] = engine.store.backup(request.directory);
  return {.files = files, .bytes = bytes};
}

Dropped perform(Engine& engine, const Drop& request) {
  if (request.graph.has_value() == request.collection.has_value()) {
    fail(Code::invalid, "name either the graph or the collection to drop");
  }
  const std::string& name = request.graph ? *request.graph : *request.collection;
  validate_id("the name", name);

  storage::Transaction transaction(engine.store);
  if (request.graph && engine.store.graph(name).state->exists()) {
    transaction.drop_graph(name);
  } else if (request.graph || !collections::drop(transaction, name)) {
    fail(Code::not_found, "nothing to drop is named {}; `stats` lists what there is", quote(name));
  }
  transaction.commit();
  return {.dropped = name};
}

}  // namespace forage
