#include "engine/files/header.hpp"

#include <algorithm>
#include <functional>
#include <ranges>

#include "engine/files/separator.hpp"
#include "engine/text/numbers.hpp"

namespace forage::files {
namespace {

struct Row {
  std::vector<std::string> cells;
  std::uint64_t line;

  /// Without the empty cells at its end.
  [[nodiscard]] std::size_t width() const {
    return cells.rend() -
           std::ranges::find_if_not(cells.rbegin(), cells.rend(), &std::string::empty);
  }
};

std::vector<Row> first_rows(Records& records) {
  std::vector<Row> rows;
  for (std::size_t cells = 0; rows.size() < 50 && (cells < 100'000 || rows.size() < 3);) {
    const auto more = attempt([&] { return records.next(); });
    if (!more && rows.empty()) throw Failure(more.error());
    if (!more.value_or(false)) break;
    rows.push_back({{std::from_range, records.fields() | std::views::transform([](auto field) {
                                        return std::string(field);
                                      })},
                    records.line()});
    cells += records.fields().size();
  }
  return rows;
}

/// A number or a date, as opposed to a word.
bool is_figure(std::string_view cell) {
  return std::ranges::any_of(cell, is_digit) &&
         cell.find_first_not_of("0123456789+-.,:/ eETZ") == std::string_view::npos;
}

bool is_remark(const Row& row) { return is_comment(row.cells.front()); }

bool is_title(const Row& row) {
  return is_remark(row) || std::ranges::count_if(row.cells, std::not_fn(&std::string::empty)) < 2;
}

std::size_t roles_named(const Row& row, std::span<const Role> roles, const FileOptions& options) {
  return std::ranges::count_if(roles, [&](const Role& role) {
    const auto stated = options.columns.find(std::string(role.name));
    if (stated != options.columns.end() && !parse_number<int>(stated->second) &&
        stated->second != "none") {
      return find_column(row.cells, stated->second).has_value();
    }
    return std::ranges::any_of(row.cells, [&](const auto& cell) { return role.fit(cell) > 0; });
  });
}

/// Whether some column has a word in the first row and figures in all the others.
bool heads_figures(std::span<const Row> rows) {
  const auto& first = rows.front().cells;
  return rows.size() > 1 && std::ranges::any_of(std::views::iota(0uz, first.size()), [&](auto i) {
           const auto has_figure = [&](const Row& row) {
             return i < row.cells.size() && is_figure(row.cells[i]);
           };
           return !first[i].empty() && std::ranges::all_of(rows.subspan(1), has_figure);
         });
}

const Row* header_among(std::span<const Row> rows, std::span<const Role> roles,
                        const FileOptions& options) {
  if (options.header == false) return nullptr;
  const auto named = [&](const Row& row) { return roles_named(row, roles, options); };
  // Two usual names make a header. A row of data has two only by chance, and then below others.
  const auto best = std::ranges::max_element(rows, {}, named);
  const auto is_data = [&](const Row& row) {
    return row.width() == best->width() && !is_title(row) && is_figure(row.cells.front());
  };
  if (named(*best) >= 2 && std::none_of(rows.begin(), best, is_data)) return &*best;

  const std::span table(std::ranges::find_if_not(rows, is_title), rows.end());
  if (table.empty()) return options.header == true || named(rows[0]) > 0 ? rows.data() : nullptr;
  if (options.header == true) return table.data();
  if (std::ranges::any_of(table.front().cells, is_figure)) return nullptr;
  return named(table.front()) > 0 || heads_figures(table) ? table.data() : nullptr;
}

}  // namespace

Header find_header(Records records, std::span<const Role> roles, const FileOptions& options) {
  const std::vector<Row> sample = first_rows(records);
  const std::span rows(std::ranges::find_if_not(sample, is_remark), sample.end());
  if (rows.empty()) fail(Code::invalid, "{} is empty", records.lines().name());

  const Row* header = header_among(sample, roles, options);
  // A remark may name the columns, if its mark does not shift them.
  if (header != nullptr && is_remark(*header) &&
      (records.separator() == " " || header->cells.size() != rows[0].cells.size())) {
    header = header_among(rows, roles, options);
  }
  const Row& model = header != nullptr ? *header : rows.front();
  std::size_t width = 0;
  for (const Row& row : sample) {
    if (row.cells.size() == model.cells.size()) width = std::max(width, row.width());
  }
  Header found{.last_line = header != nullptr ? header->line : model.line - 1};
  if (header != nullptr) found.names = header->cells;
  found.names.resize(width);
  return found;
}

}  // namespace forage::files
