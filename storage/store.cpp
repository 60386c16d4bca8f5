#include "storage/store.hpp"

#include <ranges>
#include <thread>

namespace forage::storage {
namespace {

namespace fs = std::filesystem;

/// The database's secret, drawn now if the database is being created.
std::string secret_of(Directory& directory, KeyValues& key_values) {
  if (directory.is_new()) {
    Commit commit = key_values.begin();
    commit.put(Family::meta, secret_key, Fingerprinter::new_secret());
    commit.land();
    key_values.flush();
    directory.finish_creating();
  }
  return key_values.snapshot()->get(Family::meta, secret_key).value_or("");
}

}  // namespace

Store::Store(const fs::path& directory, const Directory::Claim& claim,
             const KeyValues::Settings& settings)
    : directory_(directory, claim),
      settings_(settings),
      key_values_(directory_.path(), settings, directory_.is_new()),
      fingerprinter_(secret_of(directory_, key_values_)),
      graphs_(open_graphs(*key_values_.snapshot())),
      no_graph_(open_graph({})),
      cache_(key_values_.snapshot(), settings.budget.row_cache_bytes()) {}

void Store::restore(const fs::path& backup, const fs::path& directory) {
  require_backup_directory(backup);
  Directory target(directory, {});
  if (!target.is_new()) {
    fail(Code::invalid, "{} already holds a database, and restoring never overwrites one",
         quote(directory.native()));
  }
  // RocksDB empties the directory that it restores to, so it gets one of its own.
  const fs::path staging = directory / "restoring";
  const auto restored = attempt([&] { KeyValues::restore(backup, staging); });
  if (restored) {
    for (const auto& file : fs::directory_iterator(staging)) {
      fs::rename(file, directory / file.path().filename());
    }
    target.finish_creating();
  }
  fs::remove_all(staging);
  value_or_fail(restored);
}

Graph Store::graph(std::string_view name) const {
  const std::scoped_lock lock(graphs_mutex_);
  const auto entry = graphs_.find(name);
  return entry == graphs_.end() ? no_graph_ : entry->second;
}

std::vector<std::string> Store::graph_names() const {
  const std::scoped_lock lock(graphs_mutex_);
  return {std::from_range, graphs_ | std::views::keys};
}

std::optional<std::uint64_t> Store::sequence(std::string_view source) const {
  return snapshot()->get(Family::meta, source_key(source)).transform([](const std::string& value) {
    return Decoder(value).varint();
  });
}

void Store::require_writable() const {
  if (!settings_.writable) fail(Code::invalid, "the database is open only for reading");
}

void Store::compact() {
  const std::shared_ptr<const Snapshot> now = [&] {
    const auto lock = lock_for_writing();
    return snapshot();
  }();
  // An older snapshot would keep removed values alive. Only work under way holds one.
  for (cache_.collect(); !now->is_oldest(); cache_.collect()) {
    std::this_thread::sleep_for(std::chrono::milliseconds{5});
  }
  key_values_.compact();
}

BackupSize Store::backup(const fs::path& directory) {
  const std::unique_lock lock(backup_mutex_, std::try_to_lock);
  if (!lock) fail(Code::busy, "another backup is under way");
  claim_backup_directory(directory, std::to_string(hash_value(fingerprinter_(""))));
  return key_values_.backup(directory);
}

Graph Store::open_graph(const GraphState& state) const {
  return {.state = std::make_shared<const GraphState>(state),
          .cache = std::make_shared<GraphCache>(state, fingerprinter_, settings_.budget)};
}

auto Store::open_graphs(const Snapshot& snapshot) const
    -> std::map<std::string, Graph, std::less<>> {
  std::map<std::string, Graph, std::less<>> graphs;
  for (const auto& [name, state] : read_graphs(snapshot)) graphs.emplace(name, open_graph(state));
  return graphs;
}

std::unique_lock<std::mutex> Store::lock_for_writing() {
  require_writable();
  std::unique_lock lock(write_mutex_);
  if (has_failed_write_ || key_values_.has_stopped()) {
    cache_.collect();
    key_values_.resume(*snapshot());
    recover_from_failed_write();
    has_failed_write_ = false;
  }
  return lock;
}

void Store::publish(const std::string& name, const std::optional<GraphState>& state,
                    GraphChanges* changes) {
  if (!state) {
    cache_.advance(key_values_.snapshot(), nullptr, {});
    return;
  }

  // Only the writer changes `graphs_`, so it reads without the lock.
  const auto entry = graphs_.find(name);
  const Graph old = entry == graphs_.end() ? open_graph({}) : entry->second;
  Graph next;
  if (changes != nullptr && old.cache->fits(*state)) {
    next = {.state = std::make_shared<const GraphState>(*state), .cache = old.cache};
    cache_.advance(key_values_.snapshot(), old.cache.get(), std::move(*changes));
  } else {
    next = open_graph(*state);
    cache_.advance(key_values_.snapshot(), std::array{old.cache.get()});
  }

  const std::scoped_lock lock(graphs_mutex_);
  if (state->exists()) {
    graphs_.insert_or_assign(name, std::move(next));
  } else {
    graphs_.erase(name);
  }
}

void Store::recover_from_failed_write() {
  has_failed_write_ = true;
  auto snapshot = key_values_.snapshot();
  auto graphs = open_graphs(*snapshot);
  const auto cache_of = [](const auto& entry) { return entry.second.cache.get(); };
  cache_.advance(std::move(snapshot),
                 std::vector(std::from_range, graphs_ | std::views::transform(cache_of)));
  const std::scoped_lock lock(graphs_mutex_);
  graphs_.swap(graphs);
}

}  // namespace forage::storage
