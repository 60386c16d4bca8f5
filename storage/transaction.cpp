#include "storage/transaction.hpp"

#include "storage/write/graph_writer.hpp"

namespace forage::storage {

Transaction::Transaction(Store& store)
    : store_(store),
      lock_(store.lock_for_writing()),
      snapshot_(store.snapshot()),
      commit_(store.key_values_.begin()) {}

GraphState& Transaction::graph(std::string_view name) {
  if (state_) return *state_;
  name_ = name;
  state_ = *store_.graph(name).state;
  if (!state_->exists()) {
    const auto last = snapshot_->get(Family::meta, last_graph_key);
    const std::uint32_t next = last ? Decoder(*last).varint<std::uint32_t>() + 1 : 1;
    commit_.put(Family::meta, last_graph_key, Encoder().varint(next).bytes());
    state_->id = GraphId{next};
  }
  return *state_;
}

void Transaction::apply(std::string_view name, Draft& draft, Overlap overlap,
                        const std::function<void(double)>& progress) {
  GraphView stored = store_.view(store_.graph(name));
  const GraphWriter::Workplace workplace{.stored = stored,
                                         .snapshot = *snapshot_,
                                         .scratch_directory = store_.directory(),
                                         .memory_bytes = store_.budget().transaction_bytes(),
                                         .commit = commit_,
                                         .state = graph(name),
                                         .changes = changes_};
  GraphWriter(workplace, draft, progress).write(overlap);
}

void Transaction::drop_graph(std::string_view name) {
  const GraphId id = graph(name).id;
  for (const Family family : graph_families) commit_.erase_prefix(family, Key(id));
  commit_.erase_prefix(Family::meta, imports_prefix(id));
  state_ = GraphState{};
}

bool Transaction::note_import(std::string_view name, std::uint64_t digest) {
  const std::string key = import_key(graph(name).id, digest);
  commit_.put(Family::meta, key, "");
  return snapshot_->get(Family::meta, key).has_value();
}

void Transaction::set_sequence(std::string_view source, std::uint64_t sequence) {
  commit_.put(Family::meta, source_key(source), Encoder().varint(sequence).bytes());
}

void Transaction::commit() {
  if (state_ && state_->exists()) {
    commit_.put(Family::meta, graph_key(name_), state_->encode().bytes());
  } else if (state_) {
    commit_.erase(Family::meta, graph_key(name_));
  }

  const auto landed = attempt([&] {
    commit_.land();
    store_.publish(name_, state_, commit_.is_bulk() ? nullptr : &changes_);
  });
  if (landed) return;
  store_.recover_from_failed_write();
  fail(landed.error().code, "{}; the write may or may not have landed", landed.error().message);
}

}  // namespace forage::storage
