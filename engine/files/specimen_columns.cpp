#include "engine/files/specimen_columns.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "engine/files/number_cells.hpp"
#include "engine/files/records.hpp"
#include "engine/files/separator.hpp"
#include "engine/text/numbers.hpp"

namespace forage::files {
namespace {

constexpr auto named = Role::Need::named;
constexpr Role id_role{"id", named, "specimen", "sample name individual row rownames"};
constexpr Role label_role{"label", named, "group class species",
                          "labels groups taxon genus category variety target"};
constexpr Role nested_role{"values", named, "vector landmarks distances", "embedding"};

constexpr std::array label_roles{id_role, label_role};
constexpr std::array json_roles{id_role, label_role, nested_role};
constexpr std::array table_roles{id_role, label_role, Role{"first_value", named},
                                 Role{"last_value", named}};

/// R and pandas leave the corner empty and may number the columns, so that their header would pass
/// for a row.
bool has_corner(Lines lines, const FileOptions& options) {
  std::string separator = find_separator(lines, Shape::table, options.separator);
  for (Records records(std::move(lines), std::move(separator)); records.next();) {
    const auto cells = records.fields();
    if (is_comment(cells[0]) || std::ranges::count(cells, "") + 1 >= std::ssize(cells)) continue;
    return cells[0].empty() || id_role.fit(cells[0]) > 0;
  }
  return false;
}

std::vector<std::string> first_row(Table& table) {
  std::vector<std::string> cells(table.names().size());
  table.look_ahead([&](const Table& row) {
    for (std::size_t column = 0; column < cells.size(); ++column) cells[column] = row.cell(column);
    return false;
  });
  return cells;
}

bool is_word(std::string_view cell) {
  const WrittenNumber number = read_number(cell);
  return !number.point && !number.comma &&
         !std::ranges::contains(std::array{"", "NA", "NaN"}, cell);
}

/// A column of row names, as R and pandas write it and read it back.
bool is_index(std::string_view name) {
  return name.empty() || name == "Unnamed: 0" || name == "...1";
}

/// 0, 1 or 2 for a name such as "x1", "LM3_Y" or "12.z", which then loses that letter.
std::optional<std::size_t> take_axis(std::string& name) {
  const auto is_letter = [&](std::size_t i) {
    return i < name.size() && (name[i] | ' ') >= 'a' && (name[i] | ' ') <= 'z';
  };
  for (std::size_t i = 0; i < name.size(); ++i) {
    const std::size_t letter = std::string_view("xyzXYZ").find(name[i]);
    if (letter == std::string_view::npos || is_letter(i - 1) || is_letter(i + 1)) continue;
    name.erase(i, 1);
    return letter % 3;
  }
  return std::nullopt;
}

/// Orders the columns landmark by landmark, and returns the number of axes.
std::size_t group_landmarks(std::vector<std::size_t>& columns, std::span<const std::string> names) {
  std::map<std::string, std::size_t> numbers;
  std::vector<std::map<std::size_t, std::size_t>> landmarks;  // Axis → column.
  std::optional<std::size_t> stray;
  for (const std::size_t column : columns) {
    std::string name = names[column];
    const auto axis = take_axis(name);
    if (axis && numbers.try_emplace(name, landmarks.size()).second) landmarks.emplace_back();
    if (!axis || !landmarks[numbers[name]].emplace(*axis, column).second) stray = column;
  }
  if (landmarks.empty()) {
    if ((columns.size() % 2 == 0) != (columns.size() % 3 == 0)) return 2 + columns.size() % 2;
    fail(Code::invalid,
         "name the {} columns x1,y1,x2,… or x1,y1,z1,x2,… to show if they are 2D or 3D",
         columns.size());
  }

  const std::size_t axes = landmarks.front().contains(2) ? 3 : 2;
  columns.clear();
  for (const auto& landmark : landmarks) {
    if (landmark.size() != axes || landmark.rbegin()->first >= axes)
      stray = landmark.begin()->second;
    columns.append_range(landmark | std::views::values);
  }
  if (stray) {
    fail(Code::invalid,
         "the column {} is not part of a whole landmark; name them x1,y1,x2,…, or give their range "
         "with --columns first_value=NAME,last_value=NAME",
         quote(names[*stray]));
  }
  return axes;
}

/// The first column, unless it could as well be a measurement.
std::size_t unnamed_id(std::span<const std::string> names, std::span<const std::string> cells,
                       std::optional<std::size_t> label, RowKind as) {
  const bool headless = std::ranges::all_of(names, &std::string::empty);
  const bool plausible = as == RowKind::labels || is_word(cells[0]) ||
                         (headless ? std::ranges::all_of(cells[0], is_digit) : is_index(names[0]));
  if (plausible && label != 0U) return 0;
  fail(Code::invalid,
       "which column is the id? Give --columns id=NAME, or id=none to number the rows");
}

std::optional<std::size_t> unnamed_label(std::span<const std::string> names,
                                         std::span<const std::string> cells,
                                         std::optional<std::size_t> id, RowKind as) {
  const bool headless = std::ranges::all_of(names, &std::string::empty);
  std::vector<std::size_t> candidates;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (column == id || (!headless && is_index(names[column]))) continue;
    if (as == RowKind::labels || (headless && is_word(cells[column]))) candidates.push_back(column);
  }
  if (candidates.size() == 1) return candidates.front();
  if (candidates.empty() && as != RowKind::labels) return std::nullopt;
  fail(Code::invalid, "which column is the label? Give --columns label=NAME");
}

}  // namespace

std::unique_ptr<Table> open_specimen_table(Lines lines, RowKind as, FileOptions options) {
  std::span<const Role> roles = json_roles;
  if (options.format != Format::jsonl) {
    roles = as == RowKind::distances ? std::span<const Role>() : table_roles;
    if (!options.header && (as == RowKind::distances || has_corner(lines.again(), options))) {
      options.header = true;
    }
  }
  return Table::open(std::move(lines), options, as == RowKind::labels ? label_roles : roles);
}

SpecimenColumns::SpecimenColumns(Table& table, RowKind as) try
    : id(table.column("id")), label(table.column("label")), nested(table.column("values")) {
  const auto names = table.names();
  // JSON Lines keep a nameless column for each role that the first lines lack.
  const auto is_spare = [&](std::size_t column) {
    return table.is_json() && names[column].empty();
  };
  if (nested && is_spare(*nested)) nested.reset();
  if (as == RowKind::labels && label && is_spare(*label)) label.reset();

  const auto& stated = table.options().columns;
  if (as == RowKind::distances && !table.is_json()) {
    id = 0;
  } else {
    const auto cells = first_row(table);
    if (!id && !stated.contains("id")) id = unnamed_id(names, cells, label, as);
    if (!label && (as == RowKind::labels || !stated.contains("label"))) {
      label = unnamed_label(names, cells, id, as);
    }
  }
  if (as == RowKind::labels || nested) return;

  const bool headless = std::ranges::all_of(names, &std::string::empty);
  const std::size_t last = table.column("last_value").value_or(names.size() - 1);
  for (std::size_t column = table.column("first_value").value_or(0); column <= last; ++column) {
    const bool is_row_name = !headless && column == 0 && is_index(names[0]);
    if (column != id && column != label && !is_row_name && !is_spare(column))
      values.push_back(column);
  }
  if (values.empty()) fail(Code::invalid, "no column is left for the measurements");
  if (as == RowKind::landmarks) axes = group_landmarks(values, names);
} catch (const Failure& failure) {
  fail(failure.error().code, "{}: {}", table.lines().name(), failure.what());
}

}  // namespace forage::files
