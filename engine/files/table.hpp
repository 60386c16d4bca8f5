#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/files/lines.hpp"
#include "engine/files/roles.hpp"
#include "engine/json/document.hpp"
#include "forage/files.hpp"

namespace forage::files {

/// Rows of cells in named columns, from a delimited file or from JSON Lines.
class Table {
 public:
  /// Finds the header and the column of each of `roles`, which must outlive the table.
  static std::unique_ptr<Table> open(Lines lines, const FileOptions& options,
                                     std::span<const Role> roles);
  virtual ~Table() = default;

  /// Moves to the next row that `where` picks; false at the end. It can go on after a BadRow.
  bool next();

  /// Shows `visit` the rows from the top until it returns false, as far as Lines::again() reaches.
  void look_ahead(const std::function<bool(const Table&)>& visit);

  [[nodiscard]] std::optional<std::size_t> column(std::string_view role) const;

  /// One for each column; all empty if there is no header.
  [[nodiscard]] std::span<const std::string> names() const { return layout_.names; }

  /// Role → its column's name, or "column 3".
  [[nodiscard]] std::map<std::string, std::string> summary() const;

  /// Valid until the next row. Empty for JSON's null, lists and objects.
  [[nodiscard]] std::string_view cell(std::size_t column) const { return cells_[column]; }

  /// The cell, checked as an id, a tag or a label.
  [[nodiscard]] std::string_view id(std::size_t column) const;

  /// In JSON Lines, the cell's value if the row has its key.
  [[nodiscard]] virtual std::optional<json::Value> value(std::size_t) const { return std::nullopt; }

  /// Empty for JSON Lines.
  [[nodiscard]] virtual std::string_view separator() const = 0;
  [[nodiscard]] bool is_json() const { return separator().empty(); }
  [[nodiscard]] virtual const Lines& lines() const = 0;
  [[nodiscard]] const FileOptions& options() const { return layout_.options; }

  /// "ratings.csv, line 12" and "ratings.csv, line 12, column 3 (rating)".
  [[nodiscard]] virtual std::string place() const = 0;
  [[nodiscard]] std::string place(std::size_t column) const;

  /// Throws a BadRow about one cell.
  [[noreturn]] void reject(std::size_t column, std::string_view problem,
                           Code code = Code::invalid) const;

  /// Runs `check`, and blames its failure on one cell.
  void blame(std::size_t column, const auto& check) const {
    try {
      check();
    } catch (const Failure& failure) {
      reject(column, failure.what(), failure.error().code);
    }
  }

 protected:
  struct Condition {
    std::vector<std::string> one_of;
    std::vector<std::string> none_of;
  };
  struct Layout {
    FileOptions options;
    std::vector<std::string> names;
    Casting casting;
    std::map<std::size_t, Condition> conditions;
  };

  /// Settles the roles and conditions for columns with these names.
  static Layout lay_out(const Lines& lines, const FileOptions& options, std::span<const Role> roles,
                        std::vector<std::string> names);

  explicit Table(Layout layout) : layout_(std::move(layout)) {}
  [[nodiscard]] const Layout& layout() const { return layout_; }

  /// The next row's cells, at least one for each column; none at the end.
  virtual std::span<const std::string_view> read_row() = 0;
  virtual std::unique_ptr<Table> again() = 0;

 private:
  Layout layout_;
  std::span<const std::string_view> cells_;
};

/// As validate_id(), with the way out for text in another encoding.
void validate_text(std::string_view field, std::string_view text);

std::unique_ptr<Table> open_delimited_table(Lines lines, const FileOptions& options,
                                            std::span<const Role> roles);
std::unique_ptr<Table> open_jsonl_table(Lines lines, const FileOptions& options,
                                        std::span<const Role> roles);

}  // namespace forage::files
