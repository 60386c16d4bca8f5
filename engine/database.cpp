#include "forage/database.hpp"

#include "engine/collections/collections.hpp"
#include "engine/operations.hpp"
#include "engine/recommend/recommend.hpp"

namespace forage {

Written perform(Engine& engine, const Batch& request) {
  return value_or_fail(std::move(engine.writer.write({&request, 1}).front()));
}

Recommendations perform(Engine& engine, const Recommend& request) {
  storage::GraphView graph = engine.view(request.graph);
  return recommend(graph, request, *engine.scratch.borrow());
}

Moves perform(Engine& engine, const Walk& request) {
  storage::GraphView graph = engine.view(request.graph);
  return raw_walk(graph, request, *engine.scratch.borrow());
}

Exported perform(Engine& engine, const Export& request) {
  return collections::holds_specimens(request.as) ? collections::export_rows(engine, request)
                                                  : export_graph(engine, request);
}

Result<Database> Database::open(const std::filesystem::path& directory, Options options) {
  return attempt([&] { return Database(std::make_unique<Engine>(directory, std::move(options))); });
}

Result<void> Database::restore(const std::filesystem::path& backup,
                               const std::filesystem::path& directory) {
  return attempt([&] { storage::Store::restore(backup, directory); });
}

Database::Database(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {}
Database::Database(Database&& other) noexcept = default;
Database& Database::operator=(Database&& other) noexcept = default;
Database::~Database() = default;

Result<Answer> Database::run(const Request& request) {
  const auto answer = [&](const auto& operation) -> Answer { return perform(*engine_, operation); };
  return attempt([&] { return std::visit(answer, request); });
}

Result<Imported> Database::import(const Import& request, RowSource& rows) {
  return attempt([&] {
    return collections::holds_specimens(request.as) ? collections::import(*engine_, request, rows)
                                                    : import_graph(*engine_, request, rows);
  });
}

std::vector<Result<Written>> Database::write_each(std::span<const Batch> batches) {
  return engine_->writer.write(batches);
}

Result<std::optional<std::uint64_t>> Database::sequence(std::string_view source) {
  return attempt([&] { return engine_->store.sequence(source); });
}

}  // namespace forage
