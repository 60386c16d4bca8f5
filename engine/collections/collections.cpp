#include "engine/collections/collections.hpp"

#include "engine/collections/collection_writer.hpp"
#include "engine/collections/stored_collection.hpp"
#include "engine/fields.hpp"
#include "engine/knn/operations.hpp"
#include "engine/operations.hpp"
#include "engine/validation.hpp"

namespace forage::collections {
namespace {

StoredCollection require(Engine& engine, std::string_view name) {
  validate_id("collection", name);
  auto snapshot = engine.store.snapshot();
  const auto state = read_state(*snapshot, name);
  if (!state) {
    fail(Code::not_found, "no collection is named {}; `stats` lists those there are", quote(name));
  }
  return {std::move(snapshot), *state, engine.store.fingerprinter(), engine.pages};
}

auto answer(Engine& engine, const auto& request) {
  return knn::answer(require(engine, request.collection), request, engine.options.threads);
}

const Put& require_row(RowKind as, const Change& row) {
  const auto* put = std::get_if<Put>(&row);
  const bool fits = put != nullptr && put->vector.empty() == (as != RowKind::vectors) &&
                    put->landmarks.empty() == (as != RowKind::landmarks) &&
                    put->distances.empty() == (as != RowKind::distances);
  if (!fits) fail(Code::invalid, "a row does not belong in an import of {}", enum_name(as));
  if (as == RowKind::distances && !put->distances.contains(put->id)) {
    fail(Code::invalid,
         "{} has a row but no column; the table must be square, with the same ids along both sides",
         quote(put->id));
  }
  validate(row);
  return *put;
}

}  // namespace

Imported import(Engine& engine, const Import& request, RowSource& rows) {
  validate_id("collection", request.collection);
  if (request.accumulate)
    fail(Code::invalid, "specimens do not accumulate; an import replaces those it names");
  engine.store.require_writable();

  Imported imported;
  SpecimenDraft draft(engine.store.directory());
  for (std::vector<Change> piece; value_or_fail(rows.read(piece));) {
    for (const Change& row : piece) draft.put(require_row(request.as, row));
    imported.rows += piece.size();
    engine.report("reading", rows.progress());
  }

  engine.report("storing");
  storage::Transaction transaction(engine.store);
  write_collection(engine.store, transaction, request.collection, draft);
  transaction.commit();
  return imported;
}

Exported export_rows(Engine& engine, const Export& request) {
  return require(engine, request.collection).export_rows(request.as, request.cursor);
}

bool drop(storage::Transaction& transaction, std::string_view name) {
  const auto state = read_state(transaction.snapshot(), name);
  if (!state) return false;
  transaction.keys().erase_prefix(storage::Family::specimens, storage::Key(state->number));
  transaction.keys().erase(storage::Family::meta, collection_key(name));
  return true;
}

void count(const storage::Store& store, std::string_view name, Statistics& statistics) {
  for (const auto& [each, state] : read_states(*store.snapshot())) {
    statistics.collections.push_back(each);
    if (each != name) continue;
    statistics.specimens = state.specimens;
    statistics.holds = row_kind_of(state.form);
  }
}

std::uint64_t check(Engine& engine) {
  const auto snapshot = engine.store.snapshot();
  std::uint64_t specimens = 0;
  for (const auto& [name, state] : read_states(*snapshot)) {
    StoredCollection(snapshot, state, engine.store.fingerprinter(), engine.pages).check();
    specimens += state.specimens;
  }
  return specimens;
}

}  // namespace forage::collections

namespace forage {

Classification perform(Engine& engine, const Classify& request) {
  return collections::answer(engine, request);
}
Neighborhood perform(Engine& engine, const Neighbors& request) {
  return collections::answer(engine, request);
}
Validation perform(Engine& engine, const Validate& request) {
  return collections::answer(engine, request);
}
DistanceTable perform(Engine& engine, const Distances& request) {
  return collections::answer(engine, request);
}

}  // namespace forage
