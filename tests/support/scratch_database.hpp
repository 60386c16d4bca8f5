#pragma once

#include <filesystem>
#include <optional>

#include "forage/database.hpp"
#include "tests/support/fixtures.hpp"

namespace forage::test {

/// A new database that goes with the test.
class ScratchDatabase {
 public:
  explicit ScratchDatabase(Options options = {.sync = false}) : options_(std::move(options)) {
    reopen();
  }

  Database& operator*() { return *database_; }
  Database* operator->() { return &*database_; }
  [[nodiscard]] std::filesystem::path path() const { return directory_ / "db"; }

  void write(std::vector<Change> changes) {
    must(database_->write({.changes = std::move(changes)}));
  }

  Result<Imported> import(std::vector<Change> rows, const Import& request = {}) {
    RowList source(std::move(rows));
    return database_->import(request, source);
  }

  void close() { database_.reset(); }
  void reopen() {
    close();
    database_.emplace(must(Database::open(path(), options_)));
  }

 private:
  TemporaryDirectory directory_;
  Options options_;
  std::optional<Database> database_;
};

}  // namespace forage::test
