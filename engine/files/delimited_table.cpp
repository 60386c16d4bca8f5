#include <algorithm>

#include "engine/files/header.hpp"
#include "engine/files/separator.hpp"
#include "engine/files/table.hpp"

namespace forage::files {
namespace {

class DelimitedTable final : public Table {
 public:
  DelimitedTable(Records records, Layout layout, std::uint64_t header_line)
      : Table(std::move(layout)), records_(std::move(records)), header_line_(header_line) {}

  using Table::lay_out;

  [[nodiscard]] std::string_view separator() const override { return records_.separator(); }
  [[nodiscard]] const Lines& lines() const override { return records_.lines(); }
  [[nodiscard]] std::string place() const override { return records_.place(); }

 private:
  std::span<const std::string_view> read_row() override {
    while (records_.next()) {
      const auto cells = records_.fields();
      if (records_.line() <= header_line_) continue;
      const std::size_t width = names().size();
      if (cells.size() < width ||
          !std::ranges::all_of(cells.subspan(width), &std::string_view::empty)) {
        reject_ragged(cells.size());
      }
      // Files that were joined end to end repeat their header.
      if (!std::ranges::equal(cells.first(width), names())) return cells;
    }
    return {};
  }

  std::unique_ptr<Table> again() override {
    return std::make_unique<DelimitedTable>(records_.again(), layout(), header_line_);
  }

  [[noreturn]] void reject_ragged(std::size_t fields) const {
    const std::string message = std::format(
        "{}: {} field{} where the table has {}. Quote a field that holds the separator, or give "
        "--separator, --format lists or --format baskets",
        place(), fields, fields == 1 ? "" : "s", names().size());
    throw BadRow({.code = Code::invalid, .message = message});
  }

  Records records_;
  std::uint64_t header_line_;
};

}  // namespace

std::unique_ptr<Table> open_delimited_table(Lines lines, const FileOptions& options,
                                            std::span<const Role> roles) {
  std::string separator = find_separator(lines, Shape::table, options.separator);
  Records records(std::move(lines), std::move(separator));
  Header header = find_header(records.again(), roles, options);
  auto layout = DelimitedTable::lay_out(records.lines(), options, roles, std::move(header.names));
  return std::make_unique<DelimitedTable>(std::move(records), std::move(layout), header.last_line);
}

}  // namespace forage::files
