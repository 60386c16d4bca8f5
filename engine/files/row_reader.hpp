#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "engine/files/lines.hpp"
#include "engine/files/table.hpp"
#include "forage/files.hpp"

namespace forage {

/// Turns one kind of file into changes, for RowFile.
class RowReader {
 public:
  virtual ~RowReader() = default;

  /// Reads one row of the file and appends its changes, if it has any; false at the end. After a
  /// files::BadRow it can go on with the next row.
  virtual bool next(std::vector<Change>& changes) = 0;

  [[nodiscard]] virtual const files::Lines& lines() const = 0;

  /// Role → the column that plays it.
  [[nodiscard]] virtual std::map<std::string, std::string> columns() const { return {}; }

  void count_skipped() { ++skipped_; }
  [[nodiscard]] std::uint64_t skipped() const { return skipped_; }

 private:
  std::uint64_t skipped_ = 0;
};

namespace files {

/// A reader of a Table's rows.
class TableReader : public RowReader {
 public:
  TableReader(Lines lines, const FileOptions& options, std::span<const Role> roles)
      : table_(Table::open(std::move(lines), options, roles)) {}

  bool next(std::vector<Change>& changes) final {
    if (!table_->next()) return false;
    convert(changes);
    return true;
  }
  [[nodiscard]] const Lines& lines() const final { return table_->lines(); }
  [[nodiscard]] std::map<std::string, std::string> columns() const override {
    return table_->summary();
  }

 protected:
  /// Appends the changes of the table's current row.
  virtual void convert(std::vector<Change>& changes) = 0;
  [[nodiscard]] Table& table() const { return *table_; }

 private:
  std::unique_ptr<Table> table_;
};

// `options.format` is set for each of these.
std::unique_ptr<RowReader> read_graph_table(Lines lines, RowKind as, const FileOptions& options);
std::unique_ptr<RowReader> read_graph_lists(Lines lines, RowKind as, const FileOptions& options);

}  // namespace files
}  // namespace forage
