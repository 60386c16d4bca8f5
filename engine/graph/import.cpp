#include <future>

#include "engine/graph/drafting.hpp"
#include "engine/operations.hpp"
#include "engine/validation.hpp"
#include "storage/transaction.hpp"

namespace forage {
namespace {

using storage::Overlap;

bool is_row_of(RowKind kind, const Change& row) {
  const auto* tag = std::get_if<Tag>(&row);
  switch (kind) {
    case RowKind::edges:
      return std::holds_alternative<Add>(row);
    case RowKind::item_weights:
      return std::holds_alternative<Weigh>(row) || std::holds_alternative<Hide>(row);
    case RowKind::friends:
      return std::holds_alternative<Befriend>(row);
    case RowKind::item_tags:
      return tag != nullptr && tag->item;
    case RowKind::user_tags:
      return tag != nullptr && tag->user;
    default:
      return false;
  }
}

Overlap overlap_for(const Import& request) {
  if (request.accumulate && request.replace) {
    fail(Code::invalid, "accumulate and replace contradict each other; give one");
  }
  // Line numbers say nothing of who a basket's user is, whatever is done about weights.
  if (request.numbered_users) return Overlap::refuse_users;
  if (request.accumulate) return Overlap::accumulate;
  return request.replace ? Overlap::replace : Overlap::refuse;
}

/// Returns the number of rows. Another thread drafts each piece while this one reads the next.
std::uint64_t draft_rows(Engine& engine, RowKind kind, RowSource& rows, storage::Draft& draft) {
  std::uint64_t count = 0;
  std::vector<Change> read;
  std::vector<Change> drafted;
  std::future<void> drafting;
  while (value_or_fail(rows.read(read))) {
    for (const Change& row : read) {
      ++count;
      if (!is_row_of(kind, row)) fail(Code::invalid, "row {} is of another kind", count);
      validate(row);
    }
    engine.report("reading", rows.progress());
    if (drafting.valid()) drafting.get();
    read.swap(drafted);
    drafting = std::async(std::launch::async, [&] {
      for (const Change& row : drafted) draft_change(row, std::nullopt, draft);
    });
  }
  if (drafting.valid()) drafting.get();
  return count;
}

}  // namespace

Imported import_graph(Engine& engine, const Import& request, RowSource& rows) {
  validate_id("graph", request.graph);
  const Overlap overlap = overlap_for(request);
  engine.store.require_writable();

  storage::Draft draft(engine.store.fingerprinter(), engine.store.directory());
  Imported imported{.rows = draft_rows(engine, request.as, rows, draft)};

  // Other writes wait from here on.
  storage::Transaction transaction(engine.store);
  if (request.as == RowKind::edges && imported.rows > 0) {
    const bool is_known = transaction.note_import(request.graph, draft.digest());
    imported.repeated = is_known && overlap == Overlap::accumulate;
    if (imported.repeated) return imported;
  }
  transaction.apply(request.graph, draft, overlap,
                    [&](double share) { engine.report("storing", share); });
  transaction.commit();
  return imported;
}

}  // namespace forage
