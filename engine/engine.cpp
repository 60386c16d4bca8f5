#include "engine/engine.hpp"

#include "engine/validation.hpp"

namespace forage {

Engine::Engine(const std::filesystem::path& directory, Options settings, rocksdb::Env* environment)
    : options(std::move(settings)),
      store(directory,
            {.exclusive = options.access != Access::read,
             .create = options.access == Access::create,
             .wait = options.lock_wait,
             .address = options.address},
            {.budget = options.memory_bytes ? storage::Budget{*options.memory_bytes}
                                            : storage::Budget::for_this_machine(),
             .writable = options.access != Access::read,
             .sync = options.sync,
             .environment = environment}) {}

storage::Graph Engine::graph(std::string_view name) const {
  storage::Graph found = store.graph(name);
  if (!found.state->exists() && name != "default") {
    validate_id("graph", name);
    fail(Code::not_found, "no graph is named {}; `stats` lists those there are", quote(name));
  }
  return found;
}

void Engine::report(std::string_view stage, std::optional<double> share) {
  if (!options.progress) return;
  const std::scoped_lock lock(progress_mutex_);
  options.progress(stage, share);
}

}  // namespace forage
