#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "engine/files/table.hpp"

namespace forage::files {

/// Opens a table with the roles that a file of this kind has.
[[nodiscard]] std::unique_ptr<Table> open_specimen_table(Lines lines, RowKind as,
                                                         FileOptions options);

/// What each column of a table of specimens is.
struct SpecimenColumns {
  /// Fails where the table leaves it in doubt.
  SpecimenColumns(Table& table, RowKind as);

  std::optional<std::size_t> id;  ///< Absent if the user wants the rows numbered.
  std::optional<std::size_t> label;
  std::optional<std::size_t> nested;  ///< In JSON Lines, the key that holds the whole measurement.
  std::vector<std::size_t> values;    ///< Otherwise. For landmarks, one landmark after another.
  std::size_t axes = 1;
};

}  // namespace forage::files
