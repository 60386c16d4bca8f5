#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "forage/database.hpp"
#include "storage/mix.hpp"
#include "tests/support/fixtures.hpp"

namespace forage::test {

/// A database of its own, for specimens.
class Lab {
 public:
  explicit Lab(Options options = {.sync = false}) { reopen(std::move(options)); }
  explicit Lab(const std::vector<Put>& specimens) : Lab() { must(put(specimens)); }

  Database* operator->() { return &*database_; }
  Database& operator*() { return *database_; }
  [[nodiscard]] std::filesystem::path path() const { return directory_ / "db"; }

  void reopen(Options options = {.sync = false}) {
    database_.reset();
    database_.emplace(must(Database::open(path(), std::move(options))));
  }

  Result<Written> put(const std::vector<Put>& specimens) {
    return database_->write({.changes = {specimens.begin(), specimens.end()}});
  }

  Result<Imported> import(RowKind as, const std::vector<Put>& specimens) {
    RowList rows({specimens.begin(), specimens.end()});
    return database_->import({.as = as}, rows);
  }

 private:
  TemporaryDirectory directory_;
  std::optional<Database> database_;
};

/// The same numbers on every system.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : seed_(seed) {}

  std::size_t below(std::size_t bound) { return mix(seed_, rolls_++) % bound; }
  double real() { return static_cast<double>(below(1UZ << 52U)) * 0x1p-51 - 1; }  ///< -1 to 1.

  std::vector<double> vector(std::size_t size, double centre = 0, double spread = 1) {
    std::vector<double> values(size);
    for (double& value : values) value = centre + spread * real();
    return values;
  }

 private:
  std::uint64_t seed_;
  std::uint64_t rolls_ = 0;
};

inline std::vector<std::string> ids_of(const std::vector<Neighbor>& neighbors) {
  std::vector<std::string> ids(neighbors.size());
  for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = neighbors[i].id;
  return ids;
}

}  // namespace forage::test
