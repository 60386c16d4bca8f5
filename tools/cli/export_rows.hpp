#pragma once

#include <string>
#include <vector>

#include "forage/transfer.hpp"
#include "tools/cli/output.hpp"

namespace forage::cli {

/// Appends an exported change as a line of JSON that an import of the same kind reads back.
void append_jsonl(std::string& out, const Change& change);

/// The names of the columns of csv_rows(). For specimens, those that `first` has.
[[nodiscard]] Row csv_header(RowKind as, const Change* first);

/// Tags and distances get a row each.
[[nodiscard]] std::vector<Row> csv_rows(RowKind as, const Change& change);

}  // namespace forage::cli
