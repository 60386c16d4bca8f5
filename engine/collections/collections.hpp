#pragma once

#include <cstdint>
#include <string_view>

#include "engine/engine.hpp"
#include "storage/transaction.hpp"

// The collections' part in the operations that they share with graphs.
namespace forage::collections {

[[nodiscard]] constexpr bool holds_specimens(RowKind kind) { return kind >= RowKind::vectors; }

[[nodiscard]] Imported import(Engine& engine, const Import& request, RowSource& rows);
[[nodiscard]] Exported export_rows(Engine& engine, const Export& request);

/// False if there is no such collection.
[[nodiscard]] bool drop(storage::Transaction& transaction, std::string_view name);

/// Fills in the names of all collections, and what this one holds.
void count(const storage::Store& store, std::string_view name, Statistics& statistics);

/// Returns the number of specimens in all collections, or fails with `corrupt`.
[[nodiscard]] std::uint64_t check(Engine& engine);

}  // namespace forage::collections
